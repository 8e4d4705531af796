// Reads word vectors as text, in the format of word2vec, fastText and GloVe: a word and its numbers on each line, the
// commonest word first, perhaps below a line that has the numbers of words and dimensions.
import { invalidInput } from "../errors.js";
import { fold, spelling } from "../text/folding.js";
import { encodeWordVectors, MOST_RARITY, type WordVector } from "../thesaurus/word-vectors.js";
import { textChunks } from "./decode.js";
import { overLimit } from "./limits.js";
import { invalidLine, lineBatches } from "./lines.js";

/** Only so many words are kept, the commonest. */
const MOST_WORDS = 100_000;
const MOST_DIMENSIONS = 1024;
/** A list of at least so many words is taken to be in the order of frequency, and to have a mean that says nothing of any one word. */
const WHOLE_LANGUAGE = 5000;
const USUAL_RARITY = 6;

/** The vectors of a file, as the bytes of a table. */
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
  const isWhole = vectors.size >= WHOLE_LANGUAGE;
  // Trained vectors share a large mean, which would make every two words alike.
  if (isWhole) centre([...vectors.values()]);
  return encodeWordVectors(
    Array.from(vectors, ([form, vector], rank): WordVector => ({
      keys: [`=${form}`, form],
      vector,
      // By Zipf's law, a word's inverse document frequency grows as the logarithm of its rank.
      rarity: isWhole ? Math.min(MOST_RARITY, Math.log(rank + 2)) : USUAL_RARITY,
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
      if (dimensions > MOST_DIMENSIONS)
        throw overLimit(
          `${path} has vectors longer than`,
          `${MOST_DIMENSIONS} dimensions`,
          "Use shorter ones.",
        );
      const vector = Float32Array.from(cells.slice(-dimensions), Number);
      // A few of GloVe's words hold a space, and fastText has a vector for a space by itself.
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
      if (vectors.size === MOST_WORDS) return vectors;
    }
  }
  return vectors;
}

function centre(vectors: readonly Float32Array[]): void {
  const mean = new Float64Array(vectors[0].length);
  for (const vector of vectors) for (let j = 0; j < mean.length; j++) mean[j] += vector[j] / vectors.length;
  for (const vector of vectors) for (let j = 0; j < mean.length; j++) vector[j] -= mean[j];
}
