// Runs boilerplate detection on a cluster. Its counts of repeated text are too many for one machine, so each
// step merges them by a shuffle, and sends the driver only those that pass its `keep` test.
import { reductionFor, type Request, searchBoilerplate } from "../../../boilerplate/search.js";
import type { Boilerplate } from "../../../boilerplate/subtraction.js";
import type { Settings } from "../../../model/settings.js";
import { type Dataset, Routed } from "../dataset.js";
import type { Analysed, Corpus } from "./order.js";

function splitSummary(
  parts: Iterable<Analysed>,
  request: Request & { partitions: number },
): Routed<unknown>[] {
  const reduction = reductionFor(request);
  const shares = reduction.shard(reduction.summarise(parts, request.shared), request.partitions);
  return shares.map((share, partition) => new Routed(partition, share));
}

function* keepPassing(summaries: Iterable<unknown>, request: Request): Generator<unknown[]> {
  yield reductionFor(request).keep([...summaries], request.shared);
}

export const BOILERPLATE_TASKS = [splitSummary, keepPassing];

export async function findBoilerplate(
  parts: Dataset<Analysed>,
  { partitions, rows }: Corpus,
  choice: Settings["boilerplate"],
): Promise<Boilerplate> {
  const search = searchBoilerplate({ passages: rows, documents: rows, keepsBoilerplate: choice === "keep" });
  for (let step = search.next(); ;) {
    if (step.done) return step.value;
    const summaries = parts.map(splitSummary, { ...step.value, partitions }).shuffle(partitions);
    step = search.next((await summaries.map(keepPassing, step.value).collect()).flat());
  }
}
