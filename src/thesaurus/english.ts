// What the package ships of English: see scripts/english/. Each file is read when it is first needed.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { builtFile } from "../built-file.js";
import { countBefore } from "../text/sorted.js";
import { WordVectors } from "./word-vectors.js";

const LINE_FEED = 10;

let vectors: WordVectors | undefined;
let words: Buffer | undefined;

export function englishVectors(): WordVectors {
  return (vectors ??= new WordVectors(readFileSync(builtFile("english/vectors.bin"))));
}

/** The words in order, each between two line feeds. */
export function englishWords(): Buffer {
  return (words ??= gunzipSync(readFileSync(builtFile("english/words.gz")), { chunkSize: 2 ** 22 }));
}

/** By bisection of the list's bytes. */
export function isEnglishWord(form: string): boolean {
  const list = englishWords();
  const wordAt = (at: number): string =>
    list.toString("latin1", list.lastIndexOf(LINE_FEED, at) + 1, list.indexOf(LINE_FEED, at + 1));
  const places = { length: list.length - 1 };
  const first = countBefore(places, (_, at) => wordAt(at) < form);
  return first < places.length && wordAt(first) === form;
}
