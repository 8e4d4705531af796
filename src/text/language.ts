import { passageText, type Span } from "./passages.js";
import { Splitter } from "./splitter.js";

/** Fewer words than this say too little. */
const LEAST_WORDS = 200;
/** Words that make up a sixth of English prose, and next to none of any other language. */
const ENGLISH = new Set(["the", "and", "that", "with", "this", "from", "which", "have", "you", "are"]);
/** A sample with this share of them needs no detector, which takes longer to load than a small index to build. */
const PLAINLY_ENGLISH = 0.07;

const SAMPLES = 200;
/** The characters of a passage that make a sample. */
const SAMPLE_LENGTH = 3000;

/** The passages to sample, spread evenly over all. */
export function sampledRows(rows: number): number[] {
  const count = Math.min(SAMPLES, rows);
  return Array.from({ length: count }, (_, i) => Math.floor((i * rows) / count));
}

/** The start of a passage. */
export function sampleOf(
  { title, text }: { readonly title: string; readonly text: string },
  [start, end]: Span,
): string {
  return passageText(title, text, [start, Math.min(end, start + SAMPLE_LENGTH)], start === 0);
}

/** The language of most of these samples. English, if they are short or no language has a majority. */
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
  if (total < LEAST_WORDS || english >= PLAINLY_ENGLISH * total) return "en";

  const { eld } = await import("./detector.js");
  const votes = new Map<string, number>();
  for (const [text, words] of joinShort(samples, lengths)) {
    const result = eld.detect(text);
    // The detector has Malay for Indonesian, which is nearly the same, and is the one that has a stemmer.
    const language = result.language === "ms" ? "id" : result.language;
    // Its doubt between neighbours such as Hindi and Marathi is no reason to fall back on English.
    const isOtherScript = (text.match(/[a-z]/gi)?.length ?? 0) < text.length / 4;
    if (language !== "" && (result.isReliable() || isOtherScript))
      votes.set(language, (votes.get(language) ?? 0) + words);
  }
  return [...votes].find(([, words]) => words > total / 2)?.[0] ?? "en";
}

/** The detector is confidently wrong on a few words, so short samples are judged together. */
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
