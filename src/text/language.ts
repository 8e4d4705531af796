import { passageText, type Span } from "./passages.js";
import { Splitter } from "./splitter.js";

/** The minimum number of sampled words for language detection. A smaller corpus is assumed to be English. */
const MIN_WORDS = 200;
/** Words that make up a sixth of English prose, and almost none of any other language. */
const ENGLISH = new Set(["the", "and", "that", "with", "this", "from", "which", "have", "you", "are"]);
/**
 * If at least this share of the sampled words is in `ENGLISH`, the corpus is English and the detector is
 * skipped. Loading the detector takes longer than building a small index.
 */
const ENGLISH_SHARE = 0.07;

const MAX_SAMPLES = 200;
/** The maximum number of characters that are sampled from one passage. */
const SAMPLE_LENGTH = 3000;

/** Returns the row numbers of the passages to sample for language detection, evenly spaced over the corpus. */
export function sampledRows(rows: number): number[] {
  const count = Math.min(MAX_SAMPLES, rows);
  return Array.from({ length: count }, (_, i) => Math.floor((i * rows) / count));
}

/** Returns the beginning of a passage's text, as a sample for language detection. */
export function sampleOf(
  { title, text }: { readonly title: string; readonly text: string },
  [start, end]: Span,
): string {
  return passageText(title, text, [start, Math.min(end, start + SAMPLE_LENGTH)], start === 0);
}

/**
 * Returns the code of the language in which more than half of the sampled words are written. Falls back on
 * "en" if there are too few words or no language has a majority.
 */
export async function detectLanguage(samples: readonly string[]): Promise<string> {
  let english = 0;
  const lengths = samples.map((sample) => {
    let words = 0;
    for (const splitter = new Splitter(sample); splitter.next(); words++) {
      if (ENGLISH.has(sample.slice(splitter.start, splitter.end).toLowerCase())) english++;
    }
    return words;
  });
  const total = lengths.reduce((sum, words) => sum + words, 0);
  if (total < MIN_WORDS || english >= ENGLISH_SHARE * total) return "en";

  const { eld } = await import("./detector.js");
  const votes = new Map<string, number>();
  for (const [text, words] of joinShort(samples, lengths)) {
    const result = eld.detect(text);
    // The detector reports Indonesian as Malay. The two are nearly the same, and only Indonesian has a
    // stemmer.
    const language = result.language === "ms" ? "id" : result.language;
    // Accept an unreliable result for non-Latin text: doubt between similar languages, such as Hindi and
    // Marathi, is no reason to fall back on English.
    const isOtherScript = (text.match(/[a-z]/gi)?.length ?? 0) < text.length / 4;
    if (language !== "" && (result.isReliable() || isOtherScript))
      votes.set(language, (votes.get(language) ?? 0) + words);
  }
  return [...votes].find(([, words]) => words > total / 2)?.[0] ?? "en";
}

/**
 * Joins consecutive samples into texts of at least 40 words, except for the last, and yields each with its
 * word count. The language detector can be confidently wrong about a text of only a few words.
 */
function* joinShort(samples: readonly string[], lengths: readonly number[]): Generator<[string, number]> {
  let text = "";
  let words = 0;
  for (const [i, sample] of samples.entries()) {
    text += `${sample}\n`;
    words += lengths[i];
    if (words < 40 && i < samples.length - 1) continue;
    yield [text, words];
    text = "";
    words = 0;
  }
}
