// What the package ships of English: see scripts/english/. Each file is read when it is first needed.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { builtFile } from "../built-file.js";
import { countBefore } from "../text/sorted.js";
import { WordVectors } from "./word-vectors.js";

/** The word list has a file for each of these initials, so that a search unpacks little of it. */
export const INITIALS: readonly string[] = [..."abcdefghijklmnopqrstuvwxyz"];

/** One search reads a few rows of the table. A process that asks for more reads all of it, which takes as long as these. */
const MOST_READS = 500;

let vectors: WordVectors | undefined;
const lists = new Map<string, string>();

export function englishVectors(): WordVectors {
  if (vectors) return vectors;
  const file = openSync(builtFile("english/vectors.bin"), "r");
  let reads = 0;
  let whole: Buffer | undefined;
  return (vectors = new WordVectors((start, end) => {
    if (++reads === MOST_READS) {
      whole = readFileSync(file);
      closeSync(file);
    }
    if (whole) return whole.subarray(start, end);
    const bytes = Buffer.allocUnsafe(end - start);
    readSync(file, bytes, 0, bytes.length, start);
    return bytes;
  }));
}

/** The words that start with a letter, in order, each between two line feeds. */
export function englishWords(initial: string): string {
  if (!lists.has(initial))
    lists.set(initial, gunzipSync(readFileSync(builtFile(`english/words-${initial}.gz`))).toString("latin1"));
  return lists.get(initial) as string;
}

/** By bisection of the list's characters. */
export function isEnglishWord(form: string): boolean {
  if (!INITIALS.includes(form[0])) return false;
  const list = englishWords(form[0]);
  const wordAt = (at: number): string =>
    list.slice(list.lastIndexOf("\n", at) + 1, list.indexOf("\n", at + 1));
  return wordAt(countBefore(list, (_, at) => at < list.length - 1 && wordAt(at) < form)) === form;
}
