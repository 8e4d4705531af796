// The small interface, modelled on Spark's RDD, that a distributed fit needs from a cluster. Spark does the
// scheduling, caching, retrying and summing, and Latent's tasks do the computation.
import type { Floats } from "../../linalg/matrix/dense.js";
import type { Precision } from "../../linalg/matrix/precision.js";

/**
 * A function that runs on an executor, once for each partition. It may be run again after a failure, and must
 * then yield the same results, even if shuffled items arrive in a different order.
 */
export type Task<Item, Shared, Result> = (
  items: Iterable<Item>,
  shared: Shared,
  partition: number,
) => Iterable<Result> | AsyncIterable<Result>;

/** An item paired with the partition to which a shuffle should send it. */
export class Routed<Item> {
  readonly partition: number;
  readonly item: Item;

  constructor(partition: number, item: Item) {
    this.partition = partition;
    this.item = item;
  }
}

/**
 * A distributed collection of items, each up to a few megabytes, divided into partitions. Evaluation is lazy:
 * nothing is computed until the dataset is collected, summed or written out.
 */
export interface Dataset<Item> {
  /** Applies a task to each partition, and passes `shared` to every call. The task must be listed in tasks.ts. */
  map<Shared, Result>(task: Task<Item, Shared, Result>, shared: NoInfer<Shared>): Dataset<Result>;
  /**
   * Caches the items, so that they are computed only once. With "memory", items that do not fit spill to
   * disk.
   */
  keep(place: "disk" | "memory"): Dataset<Item>;
  shuffle<Inner>(this: Dataset<Routed<Inner>>, partitions: number): Dataset<Inner>;
  coalesce(partitions: number): Dataset<Item>;
  /** Fetches the items to the driver, in the order of the partitions. */
  collect(limit?: number): Promise<Item[]>;
  /** Runs a task that yields one array of floats for each partition, and returns their element-wise sum. */
  sum<Shared>(task: Task<Item, Shared, Buffer>, shared: Shared, precision: Precision): Floats;
}

export interface Cluster {
  /** Returns the number of tasks that the cluster can run at once. */
  cores(): number;
}
