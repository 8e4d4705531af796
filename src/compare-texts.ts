import { LatentIndex } from "./latent-index.js";
import { IN_MEMORY } from "./store/connection.js";

/**
 * Scores the similarity of pairs of words or texts without an index, by the built-in English word vectors.
 * `LatentIndex.compare` takes the same arguments, and also uses what a corpus shows.
 *
 * @example
 * ```js
 * import { compare } from "latent-lsa";
 *
 * const { pairs } = await compare(["The doctor is in.", "A physician is here."]);
 * console.log(pairs[0].similarity);
 * ```
 */
export async function compare(
  ...given: Parameters<LatentIndex["compare"]>
): ReturnType<LatentIndex["compare"]> {
  const empty = await LatentIndex.open(IN_MEMORY);
  return empty.compare(...given).finally(() => empty.close());
}
