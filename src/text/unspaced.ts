// Word segmentation for scripts that are written without spaces, such as Chinese, Japanese and Thai.
import { unifyIdeographs } from "./folding.js";

/** The number of characters passed to Intl.Segmenter at a time, since its time is quadratic in their number. */
const WINDOW = 192;
/**
 * Words within this many characters of the end of a `WINDOW` of text are segmented again in the next one,
 * where their full context is visible.
 */
const OVERLAP = 24;
/**
 * Intl.Segmenter breaks an unknown katakana loan word into syllables. A katakana segment of at most this many
 * characters is taken for such a syllable, and is joined to its katakana neighbour.
 */
const MAX_SYLLABLE_LENGTH = 2;

const isKatakana = (word: string): boolean => /^[\p{M}\p{sc=Katakana}ーｰﾞﾟ]+$/u.test(word);

let segmenter: Intl.Segmenter | undefined;

/** Splits a run of Chinese, Japanese or Thai into words. Concatenated, the words must equal the run. */
export type WordSplitter = (run: string) => string[];

/** Splits a run of text without spaces into words, using the JavaScript engine's Intl.Segmenter. */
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
      const broken = Math.min(previous.length, segment.length) <= MAX_SYLLABLE_LENGTH;
      if (broken && isKatakana(segment) && isKatakana(previous)) words[words.length - 1] += segment;
      else words.push(segment);
      previous = segment;
    }
  }
  return words;
}

let split: WordSplitter = splitNatively;

/** Runs a synchronous job with `splitter` in place of the current word splitter for text without spaces. */
export function withWordSplitter<Result>(splitter: WordSplitter, job: () => Result): Result {
  const before = split;
  split = splitter;
  try {
    return job();
  } finally {
    split = before;
  }
}

/** Chinese characters that are function words by themselves, so `wordSpans` does not join them into pairs. */
const PARTICLES =
  "的了是在和與与或及之將将會会為为於于對对從从把被以並并而也都就不有此該该其這这那各每個个一中上下內内時时後后到可要則则請请您你我他她它等所再已未若如即僅仅至由向按";

function isLooseCharacter(word: string): boolean {
  return /^\p{sc=Han}$/u.test(word) && !PARTICLES.includes(word);
}

/**
 * Returns the start and end offsets of each word in a stretch of text without spaces, as one flat list.
 * Intl.Segmenter leaves an unknown Chinese word as single characters, and most words have two characters. So
 * where an even number of single characters are adjacent, each pair is also returned as a word, just before
 * its two characters.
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
