// Writes the dictionary of a site's words in scripts without spaces, for browsers that split such text
// differently from Node. site/dictionary.ts uses it.
import type { IndexReader } from "../../model/reader.js";
import { isUnspaced } from "../../text/characters.js";
import { Splitter } from "../../text/splitter.js";
import { splitNatively, withWordSplitter } from "../../text/unspaced.js";
import { type Base, FILES } from "../format.js";
import type { Put } from "./terms.js";

const SAMPLES = 24;
const SAMPLE_WORDS = { min: 3, max: 20 };

/**
 * Writes the site's words from scripts without spaces, each with its count. Returns samples of text split
 * into words, with which a browser can test whether it needs the dictionary.
 */
export function putDictionary(reader: IndexReader, put: Put): Base["splitSamples"] {
  const counts = new Map<string, number>();
  const runs: string[][] = [];
  const record = (run: string): string[] => {
    const words = splitNatively(run);
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    if (words.length >= SAMPLE_WORDS.min && words.length <= SAMPLE_WORDS.max) runs.push(words);
    return words;
  };
  withWordSplitter(record, () => {
    for (const { key } of [...reader.heads()]) {
      const { title, metadata, text } = reader.document(key);
      const whole = [title, metadata, text].join("\n");
      if (!isUnspaced(whole)) continue;
      const splitter = new Splitter(whole);
      // Running the splitter to the end passes each run of unspaced text to `record`, which counts its words.
      while (splitter.next());
    }
  });
  if (counts.size === 0) return [];
  put(FILES.dictionary, JSON.stringify([...counts]));
  const samples = runs.length > 0 ? runs : Array.from(counts.keys(), splitNatively);
  const step = Math.ceil(samples.length / SAMPLES);
  return samples.filter((_, at) => at % step === 0);
}
