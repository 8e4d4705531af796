// Builds all the data files that an exported site's search fetches. site/format.ts describes their format.
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { constants, gzip, gzipSync } from "node:zlib";
import { builtFile } from "../../built-file.js";
import { Snapshot } from "../../corpus/snapshot.js";
import type { IndexReader } from "../../model/reader.js";
import { related, type RelatedOptions } from "../../neighbours/related.js";
import { countBefore } from "../../text/sorted.js";
import { STEMMED_LANGUAGES } from "../../text/stemmers.js";
import {
  type Base,
  FILES,
  listedPage,
  type NeighbourShard,
  type Page,
  pageKey,
  type RelatedShard,
  relatedShardOf,
} from "../format.js";
import { packDirections } from "../vectors.js";
import { putDictionary } from "./dictionary.js";
import { putKnowledge } from "./knowledge.js";
import { type Put, putTerms } from "./terms.js";
import { putTexts } from "./texts.js";

/** The size budget for all the passage vectors together, in compressed bytes. */
const TOTAL_VECTOR_BYTES = 160_000;
/**
 * The minimum budget for one passage vector, in compressed bytes. In a large site it overrides
 * `TOTAL_VECTOR_BYTES`.
 */
const MIN_BYTES_PER_VECTOR = 24;
/** The finest quantisation step for passage vectors, at which the loss is negligible. */
const FINEST_STEP = 0.02;
/**
 * The number of quantisation steps to choose among for the passage vectors. They start at `FINEST_STEP`, and
 * each is 5% coarser than the one before.
 */
const CANDIDATE_STEPS = 127;
/** The number of related pages that are stored in full for each page, with their titles and metadata. */
const RELATED = 10;
/** The number of related pages stored for each page as only a key and a score, for `where` to filter. */
const NEIGHBOURS = 100;
const GZIP_BATCH = 64;
const SAMPLE_ROWS = 1000;
const PAGES_PER_RELATED_SHARD = 8;
const MAX_RELATED_SHARDS = 2000;

/**
 * Returns the contents of the site's data files, by name. `reader` is a freshly built index of the published
 * pages, and `urls` maps their ids to their URLs.
 */
export async function siteData(
  reader: IndexReader,
  urls: ReadonlyMap<string, string | null>,
  job: Pick<RelatedOptions, "onProgress">,
): Promise<Map<string, Uint8Array>> {
  const { state, owners } = reader;
  const files = new Map<string, Uint8Array>();
  const unpacked: Parameters<Put>[] = [];
  const put: Put = (name, content) => {
    unpacked.push([name, content]);
  };
  const pages = new Map<number, Page>();
  for (const { key, id, title, locator, metadata } of reader.heads())
    pages.set(key, { key, id, url: urls.get(id) ?? null, title, locator, metadata });
  const runs: [key: number, rows: number][] = [];
  owners.forEach((key, row) => {
    if (row > 0 && key === owners[row - 1]) runs[runs.length - 1][1]++;
    else runs.push([key, 1]);
  });

  put(FILES.heads, JSON.stringify([...pages.values()]));
  files.set(FILES.rows, packedRows(reader));
  const base: Base = {
    state: { ...state, model: { ...state.model, singularValues: [], convergence: null } },
    dimensions: reader.dimensions,
    runs,
    lengths: [...reader.lengths],
    titleLengths: [...reader.titleLengths],
    ...putTerms(reader, put),
    ...putKnowledge(reader, put),
    splitSamples: putDictionary(reader, put),
    firstRows: putTexts(reader, pages, runs, put),
    relatedShards: putRelated(reader, [...pages.values()], job, put),
  };
  put(FILES.base, JSON.stringify(base));
  put("kernels.bin", readFileSync(builtFile("site/kernels.wasm")));
  files.set("worker.js", Buffer.from(workerScript(state.analysis.language)));
  // Compress a batch of files at a time, which Node runs in parallel on its thread pool.
  for (let at = 0; at < unpacked.length; at += GZIP_BATCH) {
    const batch = unpacked.slice(at, at + GZIP_BATCH);
    const packed = await Promise.all(batch.map(([, content]) => promisify(gzip)(content, { level: 9 })));
    batch.forEach(([name], place) => files.set(name, packed[place]));
  }
  return files;
}

/**
 * Returns the packed and gzipped passage vectors, with the finest quantisation step that fits the size
 * budget. The step is chosen on a sample.
 */
function packedRows(reader: IndexReader): Uint8Array {
  const { dimensions: k, owners } = reader;
  // Use Huffman coding alone. The vectors have no repeated sequences, and searching for matches makes the
  // output larger.
  const pack = (vectors: Iterable<Float32Array>, step: number): Uint8Array =>
    gzipSync(packDirections(vectors, k, step), { strategy: constants.Z_HUFFMAN_ONLY });
  const count = Math.min(SAMPLE_ROWS, owners.length);
  const sample = Array.from({ length: count }, (_, i) =>
    reader.rowVector(Math.floor((i * owners.length) / count)),
  );
  const budget = count * Math.max(MIN_BYTES_PER_VECTOR, TOTAL_VECTOR_BYTES / owners.length);
  const steps = Array.from({ length: CANDIDATE_STEPS }, (_, at) => FINEST_STEP * 1.05 ** at);
  const step =
    steps[
      Math.min(
        CANDIDATE_STEPS - 1,
        countBefore(steps, (one) => pack(sample, one).length > budget),
      )
    ];
  return pack(
    Array.from(owners, (_, row) => reader.rowVector(row)),
    step,
  );
}

function putRelated(reader: IndexReader, pages: readonly Page[], job: RelatedOptions, put: Put): number {
  const snapshot = new Snapshot(reader);
  const lists = related(snapshot, { ...job, exact: true, limit: NEIGHBOURS }).related;
  snapshot.close();
  const byId = new Map(pages.map((page) => [page.id, page]));
  const count = Math.min(MAX_RELATED_SHARDS, Math.ceil(pages.length / PAGES_PER_RELATED_SHARD));
  const shards = Array.from({ length: count }, (): RelatedShard[number][] => []);
  const longShards = shards.map((): NeighbourShard[number][] => []);
  for (const page of pages) {
    const neighbours = lists[page.id].map(({ id, score }) => [(byId.get(id) as Page).key, score] as const);
    const list = lists[page.id]
      .slice(0, RELATED)
      .map(({ id, score }) => ({ ...listedPage(reader, byId.get(id) as Page), score }));
    for (const key of new Set([page.id, page.url?.replace(/^\.\//, "") ?? page.id].map(pageKey))) {
      shards[relatedShardOf(key, count)].push([key, list]);
      longShards[relatedShardOf(key, count)].push([key, neighbours]);
    }
  }
  shards.forEach((shard, number) => put(FILES.related(number), JSON.stringify(shard)));
  longShards.forEach((shard, number) => put(FILES.neighbours(number), JSON.stringify(shard)));
  return count;
}

/**
 * Returns the worker's script, preceded by the stemmers that it may need. The English stemmer is always
 * included, because text in other languages contains English words.
 */
function workerScript(language: string): string {
  const stemmers = STEMMED_LANGUAGES.filter((code) => code === "en" || code === language).map((code) => {
    const script = readFileSync(builtFile(`stemmers/stemmer-${code}.cjs`), "utf8");
    return `${code}:((module,exports)=>{${script}\nreturn module.exports})({exports:{}},{})`;
  });
  return `const STEMMERS={${stemmers.join()}};\n${readFileSync(builtFile("site/worker.js"), "utf8")}`;
}
