import { unifyIdeographs } from "./folding.js";

/** Intl.Segmenter takes quadratic time on long runs, so it is given this much at a time. */
const WINDOW = 192;
/** Words this close to the end of a window are split again with the next, where their context is whole. */
const OVERLAP = 24;
/** The dictionary breaks a loan word that it lacks into syllables. A piece this short is one of those. */
const SYLLABLE = 2;

const isKatakana = (word: string): boolean => /^[\p{M}\p{sc=Katakana}ーｰﾞﾟ]+$/u.test(word);

let segmenter: Intl.Segmenter | undefined;

/** Gives the words of a run of Chinese, Japanese or Thai. Joined, they make up the run. */
export type WordSplitter = (run: string) => string[];

/** Splits a run by the dictionaries of the JavaScript engine. */
export function splitNatively(run: string): string[] {
  segmenter ??= new Intl.Segmenter("ja", { granularity: "word" });
  const words: string[] = [];
  let previous = "";
  for (let start = 0, end = run.length; start < end;) {
    const from = start;
    const to = Math.min(end, start + WINDOW);
    for (const { segment } of segmenter.segment(run.slice(from, to))) {
      if (to < end && start > from && start + segment.length > to - OVERLAP) break;
      start += segment.length;
      const broken = Math.min(previous.length, segment.length) <= SYLLABLE;
      if (broken && isKatakana(segment) && isKatakana(previous)) words[words.length - 1] += segment;
      else words.push(segment);
      previous = segment;
    }
  }
  return words;
}

let split: WordSplitter = splitNatively;

/** Runs a synchronous job in which all such runs are split by another splitter. */
export function withWordSplitter<Result>(splitter: WordSplitter, job: () => Result): Result {
  const before = split;
  split = splitter;
  try {
    return job();
  } finally {
    split = before;
  }
}

/** Characters that are words by themselves, and join no neighbour. */
const PARTICLES =
  "的了是在和與与或及之將将會会為为於于對对從从把被以並并而也都就不有此該该其這这那各每個个一中上下內内時时後后到可要則则請请您你我他她它等所再已未若如即僅仅至由向按";

function isLooseCharacter(word: string): boolean {
  return /^\p{sc=Han}$/u.test(word) && !PARTICLES.includes(word);
}

/**
 * The start and end of each word of such a run, in one flat list. The dictionary leaves a Chinese word that it
 * lacks as loose characters, and most words have two. So where an even number of them stand in a row, each pair
 * is also given as a word, just before its two characters.
 */
export function wordSpans(text: string, start: number, end: number): number[] {
  const run = unifyIdeographs(text.slice(start, end));
  const bounds = [0];
  for (const { length } of split(run)) bounds.push(bounds[bounds.length - 1] + length);
  const isLoose = (i: number): boolean =>
    bounds[i + 1] - bounds[i] <= 2 && isLooseCharacter(run.slice(bounds[i], bounds[i + 1]));
  const spans: number[] = [];
  for (let i = 0; i + 1 < bounds.length;) {
    let loose = 0;
    while (isLoose(i + loose)) loose++;
    for (let left = Math.max(1, loose); left > 0; left--, i++) {
      if (loose % 2 === 0 && left % 2 === 0) spans.push(bounds[i], bounds[i + 2]);
      spans.push(bounds[i], bounds[i + 1]);
    }
  }
  return spans.map((offset) => start + offset);
}
