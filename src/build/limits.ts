import { totalmem } from "node:os";
import { limitExceeded } from "../errors.js";
import { mention } from "../mentions.js";
import { MAX_DIMENSIONS } from "../model/settings.js";

const MAX_PASSAGES = 10_000_000;
const MAX_WORDS = 10_000_000;
const MAX_ENTRIES = 1_000_000_000;
/** The maximum number of entries in V (terms × dimensions), which must fit in one WebAssembly memory. */
const MAX_MODEL_ENTRIES = 900_000_000;
/**
 * The estimated peak memory for each non-zero count, in bytes. A count takes 8 bytes in each of up to three
 * representations that exist at once. The other 4 allow for the data that boilerplate detection keeps.
 */
const BYTES_PER_ENTRY = 28;

export interface CorpusSize {
  readonly passages: number;
  readonly words: number;
  readonly entries: number;
}

const formatCount = (count: number): string => count.toLocaleString("en");
const gibibytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/** The machine's memory in bytes, or its container's limit if that is lower. */
const MEMORY = Math.min(totalmem(), process.constrainedMemory() || Infinity);

/**
 * Throws LIMIT_EXCEEDED if a corpus is too large for an index or for the memory. Callers pass the sizes known
 * so far, so that a build fails early.
 */
export function checkCorpus({ passages, words, entries }: CorpusSize, memory: number = MEMORY): void {
  const split = `Split the corpus over several indexes, or fit it with ${mention("fitOnSpark()")}.`;
  if (passages > MAX_PASSAGES)
    throw limitExceeded(`An index holds at most ${formatCount(MAX_PASSAGES)} passages. ${split}`);
  if (words > MAX_WORDS)
    throw limitExceeded(`An index holds at most ${formatCount(MAX_WORDS)} distinct words. ${split}`);
  if (entries > MAX_ENTRIES)
    throw limitExceeded(`An index holds at most ${formatCount(MAX_ENTRIES)} non-zero counts. ${split}`);
  if (entries * BYTES_PER_ENTRY > memory) {
    throw limitExceeded(
      `The corpus's counts need more than this machine's ${gibibytes(memory)} of memory. ${split}`,
    );
  }
}

type FitSize = Record<"passages" | "terms" | "entries" | "dimensions", number>;

/**
 * Throws LIMIT_EXCEEDED if an SVD would be too large for an index or for the memory. `dimensions` must
 * already be capped at the smaller side of the matrix.
 */
export function checkFit({ passages, terms, entries, dimensions }: FitSize, memory: number = MEMORY): void {
  const lower = `Lower ${mention("dimensions")} or ${mention("maxTerms")}.`;
  if (dimensions > MAX_DIMENSIONS)
    throw limitExceeded(`An index has at most ${MAX_DIMENSIONS} dimensions. Lower ${mention("dimensions")}.`);
  if (terms * dimensions > MAX_MODEL_ENTRIES)
    throw limitExceeded(`${formatCount(terms)} terms in ${dimensions} dimensions are too many. ${lower}`);
  const basisBytes = Math.min(2 ** 32, 4 * Math.min(passages, terms) * (4 * dimensions + 128));
  const needed = entries * BYTES_PER_ENTRY + basisBytes + 8 * terms * dimensions;
  if (needed > memory)
    throw limitExceeded(
      `The fit needs about ${gibibytes(needed)} of memory, and this machine has ${gibibytes(memory)}. ${lower}${entries > 0 ? ` A cluster can hold the counts: see ${mention("fitOnSpark()")}.` : ""}`,
    );
}
