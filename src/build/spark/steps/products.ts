// Matrix products with the weighted matrix A, which is split by rows into shards on the cluster. Aᵀ · A · X
// is the sum of Aᵢᵀ · Aᵢ · X over the shards Aᵢ, and A · V is the products Aᵢ · V stacked in order.
import { type CsrMatrix, squaredNorm } from "../../../linalg/matrix/csr.js";
import type { Floats } from "../../../linalg/matrix/dense.js";
import type { GramOperator } from "../../../linalg/matrix/operator.js";
import { DOUBLE, SINGLE } from "../../../linalg/matrix/precision.js";
import { StreamedGram } from "../../../linalg/matrix/streamed.js";
import { projectWith } from "../../../model/projection.js";
import { bytesOf } from "../../../store/blocks.js";
import { weigh, type Weighting } from "../../../terms/weighting.js";
import type { Cluster, Dataset } from "../dataset.js";
import type { SparkReport } from "../job.js";
import type { CountedItem } from "./counting.js";

/**
 * The target maximum of non-zero entries (2 GiB of them) in a shard of the matrix's rows. Each product sends
 * a block of vectors to and from every shard, so there is one shard for each core unless that would exceed
 * this.
 */
const SHARD_ENTRIES = 2 ** 28;

/** The columns of the weighted matrix: the model's terms, with their global weights. */
export interface Columns {
  readonly terms: readonly string[];
  readonly weights: Float32Array;
  readonly weighting: Weighting;
}

type Rows = CsrMatrix<Float32Array>;

function* weighted(
  items: Iterable<CountedItem>,
  { terms, weights, weighting }: Columns,
): Generator<[string[], Rows]> {
  const columns = new Map(terms.map((term, column) => [term, column]));
  let modelColumns = new Uint32Array(0);
  for (const item of items) {
    if ("width" in item) modelColumns = new Uint32Array(item.width).fill(terms.length);
    else if ("statistics" in item)
      item.statistics.entries.forEach(
        ({ term }, i) => (modelColumns[item.columns[i]] = columns.get(term) ?? terms.length),
      );
    else {
      const columnIndices = item.counts.columnIndices.map((id) => modelColumns[id]);
      yield [item.ids, weigh({ ...item.counts, columnIndices }, weights, weighting)];
    }
  }
}

function* weighRows(items: Iterable<CountedItem>, columns: Columns): Generator<Rows> {
  for (const [, rows] of weighted(items, columns)) yield rows;
}

function* measure(slabs: Iterable<Rows>): Generator<{ entries: number; squares: number }> {
  const sums = { entries: 0, squares: 0 };
  for (const slab of slabs) {
    sums.entries += slab.values.length;
    sums.squares += squaredNorm(slab);
  }
  yield sums;
}

/** The working memory for Aᵀ · A · X, which this process reuses for every product that the solver requests. */
let product: StreamedGram | undefined;

function* gram(slabs: Iterable<Rows>, x: Floats): Generator<Buffer> {
  const precision = x instanceof Float32Array ? SINGLE : DOUBLE;
  const columns = x.length / precision.width;
  if (product?.precision !== precision || product.columns !== columns)
    product = new StreamedGram(columns, precision);
  yield bytesOf(product.multiply(slabs, x));
}

function* project(
  items: Iterable<CountedItem>,
  { termVectors, ...columns }: Columns & { termVectors: Float32Array },
): Generator<Buffer> {
  const parts = [...weighted(items, columns)];
  const k = termVectors.length / columns.terms.length;
  if (parts.length === 0) return;
  const ids = parts.flatMap(([partIds]) => partIds);
  const slabs = parts.map(([, rows]) => rows);
  let done = 0;
  for (const { vectors } of projectWith(slabs, termVectors)) {
    const end = done + vectors.length / k;
    const line = JSON.stringify(ids.slice(done, end));
    done = end;
    yield Buffer.concat([Buffer.from(`${line}\n`), bytesOf(vectors)]);
  }
}

export const PRODUCT_TASKS = [weighRows, measure, gram, project];

export interface Matrix {
  readonly operator: GramOperator;
  readonly squaredNorm: number;
  /**
   * The number of products requested so far, and the time that they took. It is updated as `operator` is
   * used.
   */
  readonly effort: Pick<SparkReport, "rounds" | "roundSeconds">;
}

/**
 * Weights the counts, caches the matrix on the cluster, and returns an operator for its Gram product.
 * `size.rows` must be exact, but `size.entries` may be an upper bound.
 */
export async function matrixOf(
  counted: Dataset<CountedItem>,
  columns: Columns,
  size: { readonly rows: number; readonly entries: number },
  cluster: Cluster,
): Promise<Matrix> {
  const cores = cluster.cores();
  const shards = counted.coalesce(cores * Math.ceil(size.entries / SHARD_ENTRIES / cores));
  const matrix = shards.map(weighRows, columns).keep("memory");
  const sums = await matrix.map(measure, undefined).collect();
  const effort = { rounds: 0, roundSeconds: 0 };
  const { length } = columns.terms;
  const operator: GramOperator = {
    rows: size.rows,
    columns: length,
    entries: sums.reduce((sum, { entries }) => sum + entries, 0),
    loadGram: (precision) => ({
      unit: 1,
      gram(x: Floats, z: Floats): void {
        const start = performance.now();
        z.set(matrix.sum(gram, x.subarray(0, length * precision.width), precision));
        effort.rounds++;
        effort.roundSeconds += (performance.now() - start) / 1000;
      },
    }),
  };
  return { operator, squaredNorm: sums.reduce((sum, { squares }) => sum + squares, 0), effort };
}

export function vectorsOf(
  counted: Dataset<CountedItem>,
  columns: Columns,
  termVectors: Float32Array,
): Dataset<Buffer> {
  return counted.map(project, { ...columns, termVectors });
}
