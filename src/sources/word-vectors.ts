// Reads word vectors in the text format of word2vec, fastText and GloVe. Each line has a word and its
// numbers, commonest word first. An optional first line has the number of words and of dimensions.
import { invalidInput } from "../errors.js";
import { fold, spelling } from "../text/folding.js";
import { encodeWordVectors, MAX_RARITY, type WordVector } from "../thesaurus/word-vectors.js";
import { textChunks } from "./decode.js";
import { overLimit } from "./limits.js";
import { invalidLine, lineBatches } from "./lines.js";

/** The maximum number of words to keep. They are the first in the file, and so the commonest. */
const MAX_WORDS = 100_000;
const MAX_DIMENSIONS = 1024;
/**
 * The minimum number of words at which a file is taken to cover a whole language. Its words are then assumed
 * to be in order of frequency, and their mean vector is subtracted from each.
 */
const MIN_WHOLE_LANGUAGE_WORDS = 5000;
/** The rarity (inverse document frequency) of every word in a file with fewer than `MIN_WHOLE_LANGUAGE_WORDS`. */
const DEFAULT_RARITY = 6;

/** Reads a text file of word vectors, and returns them in the binary format of `encodeWordVectors`. */
export async function readWordVectors(path: string): Promise<Uint8Array> {
  if (/\.(?:bin|zip|kv|npy)(?:\.gz)?$/i.test(path))
    throw invalidInput(
      `${path} is binary or zipped. Word vectors are read as text, from a file such as .vec or .txt, which may be gzipped.`,
    );
  const vectors = await vectorsIn(path);
  if (vectors.size === 0)
    throw invalidInput(
      `${path} holds no word vectors. It needs a plain word, of letters only, and its numbers on each line, as word2vec, GloVe and fastText write them as text.`,
    );
  const isWholeLanguage = vectors.size >= MIN_WHOLE_LANGUAGE_WORDS;
  // Trained vectors share a large mean, which would make every pair of words similar, so it is subtracted.
  if (isWholeLanguage) centre([...vectors.values()]);
  return encodeWordVectors(
    Array.from(vectors, ([form, vector], rank): WordVector => ({
      keys: [`=${form}`, form],
      vector,
      // By Zipf's law, a word's inverse document frequency grows as the logarithm of its rank.
      rarity: isWholeLanguage ? Math.min(MAX_RARITY, Math.log(rank + 2)) : DEFAULT_RARITY,
    })),
  );
}

async function vectorsIn(path: string): Promise<Map<string, Float32Array>> {
  const vectors = new Map<string, Float32Array>();
  let dimensions = 0;
  for await (const { lines, first } of lineBatches(textChunks(path, { encoding: "utf-8" }), path)) {
    for (const [at, line] of lines.entries()) {
      const cells = line.trim().split(/[ \t]+/);
      if (line.trim() === "" || (dimensions === 0 && /^\d+[ \t]+\d+$/.test(line.trim()))) continue;
      dimensions ||= cells.length - 1;
      if (dimensions > MAX_DIMENSIONS)
        throw overLimit(
          `${path} has vectors longer than`,
          `${MAX_DIMENSIONS} dimensions`,
          "Use shorter ones.",
        );
      const vector = Float32Array.from(cells.slice(-dimensions), Number);
      // The word is whatever precedes the numbers: a few of GloVe's words contain a space, and fastText has a
      // vector for a space by itself.
      const word = cells.slice(0, -dimensions).join(" ");
      if (
        dimensions < 2 ||
        vector.length < dimensions ||
        !vector.every(Number.isFinite) ||
        / [-\d.e]*\d$/.test(word)
      )
        throw invalidLine(
          path,
          first + at,
          `a word and ${dimensions < 2 ? "its" : dimensions} numbers were expected.`,
        );
      const form = fold(spelling(word));
      if (/^[\p{L}\p{M}']+$/u.test(form) && !vectors.has(form)) vectors.set(form, vector);
      if (vectors.size === MAX_WORDS) return vectors;
    }
  }
  return vectors;
}

function centre(vectors: readonly Float32Array[]): void {
  const mean = new Float64Array(vectors[0].length);
  for (const vector of vectors) for (let j = 0; j < mean.length; j++) mean[j] += vector[j] / vectors.length;
  for (const vector of vectors) for (let j = 0; j < mean.length; j++) vector[j] -= mean[j];
}
