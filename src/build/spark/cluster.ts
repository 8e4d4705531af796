// The driver's side of glue/latent_job.py.
import { deserialize, serialize } from "node:v8";
import { type ErrorCode, LatentError } from "../../errors.js";
import type { Floats } from "../../linalg/matrix/dense.js";
import type { Precision } from "../../linalg/matrix/precision.js";
import { mention } from "../../mentions.js";
import { type Failure, toError } from "../../workers/failure.js";
import type { Cluster, Dataset, Routed, Task } from "./dataset.js";
import { END, FAILED, receive, send } from "./frames.js";
import { EXECUTOR_NEEDS, type Job } from "./job.js";
import { reasonIn } from "./log.js";
import { type Order, TASKS } from "./tasks.js";

function request(call: readonly unknown[], order?: Order): Buffer[] {
  send(0, Buffer.from(JSON.stringify(call)));
  send(0, order && serialize(order));
  const blobs: Buffer[] = [];
  for (let [key, data] = receive(); key !== END; [key, data] = receive()) {
    if (key === FAILED) throw errorIn(data.toString(), call[0]);
    blobs.push(data);
  }
  return blobs;
}

function ask<Answer>(call: readonly unknown[], order?: Order): Answer {
  return JSON.parse(request(call, order)[0].toString()) as Answer;
}

/** An executor's own failure, if the text of Spark's exception holds one. */
function errorIn(text: string, call: unknown): Error {
  const encoded = /latent-failure:([\da-f]+)/.exec(text)?.[1];
  if (encoded === undefined) {
    const code: ErrorCode = call === "read" ? "UNREADABLE" : call === "claim" ? "UNWRITABLE" : "SPARK_FAILED";
    return new LatentError(code, `Spark has failed: ${reasonIn(text)}`);
  }
  const failure = JSON.parse(Buffer.from(encoded, "hex").toString()) as Failure;
  return failure.code === "NOT_INSTALLED"
    ? new LatentError(failure.code, `${failure.message}\n${EXECUTOR_NEEDS}`)
    : toError(failure);
}

class SparkDataset<Item> implements Dataset<Item> {
  readonly id: number;
  /** Whether its items are bare bytes. */
  readonly #isRaw: boolean;

  constructor(call: readonly unknown[], order?: Order, isRaw: boolean = false) {
    this.id = ask(call, order);
    this.#isRaw = isRaw;
  }

  map<Shared, Result>(task: Task<Item, Shared, Result>, shared: Shared): Dataset<Result> {
    return new SparkDataset(["map", this.id], this.#order(task, shared));
  }

  keep(place: "disk" | "memory"): Dataset<Item> {
    return new SparkDataset(["keep", this.id, place === "disk" ? "DISK_ONLY" : "MEMORY_AND_DISK"]);
  }

  shuffle<Inner>(this: Dataset<Routed<Inner>>, partitions: number): Dataset<Inner> {
    return new SparkDataset(["shuffle", idOf(this), partitions]);
  }

  coalesce(partitions: number): Dataset<Item> {
    return new SparkDataset(["coalesce", this.id, partitions]);
  }

  collect(limit?: number): Promise<Item[]> {
    return Promise.resolve(request(["collect", this.id, limit]).map((blob) => deserialize(blob) as Item));
  }

  sum<Shared>(task: Task<Item, Shared, Buffer>, shared: Shared, { bits, type }: Precision): Floats {
    const [{ buffer, length }] = request(["sum", this.id, `float${bits}`], this.#order(task, shared));
    return new type(buffer, 0, length / type.BYTES_PER_ELEMENT);
  }

  #order(task: Task<Item, never, unknown>, shared: unknown): Order {
    return { task: TASKS.indexOf(task), shared, isRaw: this.#isRaw };
  }
}

const idOf = (dataset: unknown): number => (dataset as SparkDataset<unknown>).id;

export class Spark implements Cluster {
  cores(): number {
    return ask(["cores"]);
  }

  /** Makes the output's folder, and returns the paths that the glue takes back unless `publish` ends. */
  claim(out: string): string[] {
    const paths = request(["claim"]).map(String);
    if (paths.length > 0) return paths;
    throw new LatentError(
      "UNWRITABLE",
      `Cannot write ${out}. Give ${mention("out")} a folder that is new or empty.`,
    );
  }

  /** Partitions without items. */
  empty(partitions: number): Dataset<never> {
    return new SparkDataset(["empty", partitions]);
  }

  /** Batches of JSON lines: see steps/records.ts. */
  read({ inputs, format }: Job): Dataset<Buffer> {
    return new SparkDataset(["read", inputs, format], undefined, true);
  }

  /** Writes the vectors as Parquet, and moves them and a local model file into the output's folder. */
  publish(vectors: Dataset<Buffer>, model: string): void {
    request(["publish", idOf(vectors), model]);
  }
}
