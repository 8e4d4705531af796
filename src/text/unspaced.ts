/** Intl.Segmenter takes quadratic time on long runs, so it is given this much at a time. */
const WINDOW = 192;
/** Words this close to the end of a window are split again with the next, where their context is whole. */
const OVERLAP = 24;
/** The dictionary breaks a loan word that it lacks into syllables. A piece this short is one of those. */
const SYLLABLE = 2;

const isKatakana = (word: string): boolean => /^[\p{M}\p{sc=Katakana}ーｰﾞﾟ]+$/u.test(word);

let segmenter: Intl.Segmenter | undefined;

/** Where the words of a run of Chinese, Japanese or Thai end, in ascending order. */
export function wordEnds(text: string, start: number, end: number): number[] {
  segmenter ??= new Intl.Segmenter("ja", { granularity: "word" });
  const ends: number[] = [];
  let previous = "";
  while (start < end) {
    const [from, to] = [start, Math.min(end, start + WINDOW)];
    for (const { segment } of segmenter.segment(text.slice(from, to))) {
      if (to < end && start > from && start + segment.length > to - OVERLAP) break;
      start += segment.length;
      const broken = Math.min(previous.length, segment.length) <= SYLLABLE;
      if (broken && isKatakana(segment) && isKatakana(previous)) ends.pop();
      ends.push(start);
      previous = segment;
    }
  }
  return ends;
}
