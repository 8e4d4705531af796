// The steps of `Builder.findBoilerplate` over a cluster. Each statistic has too many keys for one machine, so it is merged by
// a shuffle, and only the keys that pass its test come to the driver.
import {
  frequentSegments,
  mergeTallies,
  type RunTally,
  segmentKeys,
  supportedRuns,
  supportedSuffixes,
  tallyRuns,
} from "../../../boilerplate/detection.js";
import type { Boilerplate } from "../../../boilerplate/subtraction.js";
import { type Bearers, mergeBearers, siteSuffixes } from "../../../boilerplate/title-suffixes.js";
import { mergeMaps, plus } from "../../../merge.js";
import type { Settings } from "../../../model/settings.js";
import { bytesOf } from "../../../store/blocks.js";
import { countBefore } from "../../../text/sorted.js";
import { type Dataset, dealByKey, Routed } from "../dataset.js";
import type { Analysed, Corpus } from "./order.js";

function* countDocuments(parts: Iterable<Analysed>): Generator<Map<string, number>> {
  yield mergeMaps(parts, ({ titles }) => titles.documents, plus);
}

function dealBearers(parts: Iterable<Analysed>, partitions: number): Iterable<Routed<Map<string, Bearers>>> {
  return dealByKey(
    mergeMaps(parts, ({ titles }) => titles.bearers, mergeBearers),
    partitions,
  );
}

function keepSites(maps: Iterable<Map<string, Bearers>>, documents: ReadonlyMap<string, number>): Bearers[] {
  return [...mergeMaps(maps, (map) => map, mergeBearers).values()].filter(
    (bearers) => siteSuffixes([bearers], documents).size > 0,
  );
}

/** Each partition gets one range of the keys. */
function* dealSegments(parts: Iterable<Analysed>, partitions: number): Generator<Routed<Int32Array>> {
  const keys = segmentKeys([...parts]).sort();
  for (let partition = 0, from = 0; partition < partitions; partition++) {
    const end = countBefore(keys, (key) => key + 2 ** 31 < (2 ** 32 * (partition + 1)) / partitions);
    yield new Routed(partition, keys.slice(from, (from = end)));
  }
}

function* keepFrequent(lists: Iterable<Int32Array>, passages: number): Generator<Map<number, number>> {
  const { buffer } = new Uint8Array(Buffer.concat(Array.from(lists, bytesOf)));
  yield frequentSegments(new Int32Array(buffer), passages);
}

function dealTallies(
  parts: Iterable<Analysed>,
  { frequent, rows, partitions }: { frequent: ReadonlyMap<number, number>; rows: number; partitions: number },
): Iterable<Routed<Map<number, RunTally>>> {
  return dealByKey(
    mergeMaps(parts, (part) => tallyRuns(part, frequent, rows), mergeTallies),
    partitions,
  );
}

function* keepSupported(maps: Iterable<Map<number, RunTally>>, passages: number): Generator<number[]> {
  yield supportedRuns(
    mergeMaps(maps, (map) => map, mergeTallies),
    passages,
  );
}

export const BOILERPLATE_TASKS = [
  countDocuments,
  dealBearers,
  keepSites,
  dealSegments,
  keepFrequent,
  dealTallies,
  keepSupported,
];

export async function findBoilerplate(
  parts: Dataset<Analysed>,
  { partitions, rows }: Corpus,
  choice: Settings["boilerplate"],
): Promise<Boilerplate> {
  const documents = mergeMaps(await parts.map(countDocuments, undefined).collect(), (map) => map, plus);
  const bearers = await parts
    .map(dealBearers, partitions)
    .shuffle(partitions)
    .map(keepSites, documents)
    .collect();
  const suffixes = siteSuffixes(bearers, documents);
  const titleSuffixes = [...suffixes.keys()];
  if (choice === "keep") return { titleSuffixes, runs: new Set() };
  const frequent = mergeMaps(
    await parts.map(dealSegments, partitions).shuffle(partitions).map(keepFrequent, rows).collect(),
    (map) => map,
    plus,
  );
  const runs = await parts
    .map(dealTallies, { frequent, rows, partitions })
    .shuffle(partitions)
    .map(keepSupported, rows)
    .collect();
  return { titleSuffixes, runs: new Set([...runs.flat(), ...supportedSuffixes(suffixes, rows)]), frequent };
}
