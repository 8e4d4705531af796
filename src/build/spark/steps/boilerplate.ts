// Runs the search for boilerplate on a cluster. A summary has too many keys for one machine, so it is merged by a shuffle, and
// only the keys that pass its test come to the driver.
import { reductionFor, type Request, searchBoilerplate } from "../../../boilerplate/search.js";
import type { Boilerplate } from "../../../boilerplate/subtraction.js";
import type { Settings } from "../../../model/settings.js";
import { type Dataset, Routed } from "../dataset.js";
import type { Analysed, Corpus } from "./order.js";

function dealSummary(
  parts: Iterable<Analysed>,
  request: Request & { partitions: number },
): Routed<unknown>[] {
  const reduction = reductionFor(request);
  const hands = reduction.deal(reduction.summarise(parts, request.shared), request.partitions);
  return hands.map((hand, partition) => new Routed(partition, hand));
}

function* keepPassing(summaries: Iterable<unknown>, request: Request): Generator<unknown[]> {
  yield reductionFor(request).keep([...summaries], request.shared);
}

export const BOILERPLATE_TASKS = [dealSummary, keepPassing];

export async function findBoilerplate(
  parts: Dataset<Analysed>,
  { partitions, rows }: Corpus,
  choice: Settings["boilerplate"],
): Promise<Boilerplate> {
  const search = searchBoilerplate({ passages: rows, documents: rows, keepsRuns: choice === "keep" });
  for (let step = search.next(); ;) {
    if (step.done) return step.value;
    const summaries = parts.map(dealSummary, { ...step.value, partitions }).shuffle(partitions);
    step = search.next((await summaries.map(keepPassing, step.value).collect()).flat());
  }
}
