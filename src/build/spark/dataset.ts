// All that a fit asks of a cluster. Spark schedules, caches, retries and sums; the work itself is in tasks.
import type { Floats } from "../../linalg/matrix/dense.js";
import type { Precision } from "../../linalg/matrix/precision.js";

/**
 * Runs on an executor, once for each partition. It may be run again after a failure, and must then yield the same,
 * though the items of a shuffle come in another order.
 */
export type Task<Item, Shared, Result> = (
  items: Iterable<Item>,
  shared: Shared,
  partition: number,
) => Iterable<Result> | AsyncIterable<Result>;

/** An item on its way to another partition. */
export class Routed<Item> {
  readonly partition: number;
  readonly item: Item;

  constructor(partition: number, item: Item) {
    this.partition = partition;
    this.item = item;
  }
}

/** Items of some megabytes each, in partitions. Nothing is worked out until it is collected, summed or published. */
export interface Dataset<Item> {
  /** The task must be listed in tasks.ts. */
  map<Shared, Result>(task: Task<Item, Shared, Result>, shared: NoInfer<Shared>): Dataset<Result>;
  /** Works the items out only once. In "memory", what does not fit goes to disk. */
  keep(place: "disk" | "memory"): Dataset<Item>;
  shuffle<Inner>(this: Dataset<Routed<Inner>>, partitions: number): Dataset<Inner>;
  coalesce(partitions: number): Dataset<Item>;
  /** In the order of the partitions. */
  collect(limit?: number): Promise<Item[]>;
  /** The sum of the panels that a task yields, one for each partition. */
  sum<Shared>(task: Task<Item, Shared, Buffer>, shared: Shared, precision: Precision): Floats;
}

export interface Cluster {
  /** The tasks that it can run at once. */
  cores(): number;
}
