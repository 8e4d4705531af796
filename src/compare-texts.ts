import { LatentIndex } from "./latent-index.js";
import { IN_MEMORY } from "./store/connection.js";

/** Says how alike words or texts are, pair by pair, by the built-in English alone. `LatentIndex.compare` also uses a corpus. */
export async function compare(
  ...given: Parameters<LatentIndex["compare"]>
): ReturnType<LatentIndex["compare"]> {
  const empty = await LatentIndex.open(IN_MEMORY);
  return empty.compare(...given).finally(() => empty.close());
}
