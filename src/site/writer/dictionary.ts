// The site's words in scripts without spaces, for a browser that splits such text otherwise: see site/dictionary.ts.
import type { IndexReader } from "../../model/reader.js";
import { isUnspaced } from "../../text/characters.js";
import { Splitter } from "../../text/splitter.js";
import { splitNatively, withWordSplitter } from "../../text/unspaced.js";
import { type Base, FILES } from "../format.js";
import type { Put } from "./terms.js";

const SAMPLES = 24;
const SAMPLE_WORDS = { least: 3, most: 20 };

/** Writes each such word with its count, and returns the samples by which a browser can tell whether it needs them. */
export function putDictionary(reader: IndexReader, put: Put): Base["splitSamples"] {
  const counts = new Map<string, number>();
  const runs: string[][] = [];
  const record = (run: string): string[] => {
    const words = splitNatively(run);
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    if (words.length >= SAMPLE_WORDS.least && words.length <= SAMPLE_WORDS.most) runs.push(words);
    return words;
  };
  withWordSplitter(record, () => {
    for (const { key } of [...reader.heads()]) {
      const { title, metadata, text } = reader.document(key);
      const whole = [title, metadata, text].join("\n");
      if (isUnspaced(whole)) for (const splitter = new Splitter(whole); splitter.next(););
    }
  });
  if (counts.size === 0) return [];
  put(FILES.dictionary, JSON.stringify([...counts]));
  const samples = runs.length > 0 ? runs : Array.from(counts.keys(), splitNatively);
  const step = Math.ceil(samples.length / SAMPLES);
  return samples.filter((_, at) => at % step === 0);
}
