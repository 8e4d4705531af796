// Implements `Cluster` and `Dataset` in the driver process, by sending each call to the Python in
// glue/latent_job.py, which runs it on Spark.
import { deserialize, serialize } from "node:v8";
import { type ErrorCode, LatentError } from "../../errors.js";
import type { Floats } from "../../linalg/matrix/dense.js";
import type { Precision } from "../../linalg/matrix/precision.js";
import { mention } from "../../mentions.js";
import { type Failure, toError } from "../../workers/failure.js";
import type { Cluster, Dataset, Routed, Task } from "./dataset.js";
import { END, FAILED, receive, send } from "./frames.js";
import { EXECUTOR_NEEDS, type Job } from "./job.js";
import { failureReasonIn } from "./log.js";
import { type TaskRequest, TASKS } from "./tasks.js";

function request(call: readonly unknown[], order?: TaskRequest): Buffer[] {
  send(0, Buffer.from(JSON.stringify(call)));
  send(0, order && serialize(order));
  const blobs: Buffer[] = [];
  for (let [key, data] = receive(); key !== END; [key, data] = receive()) {
    if (key === FAILED) throw errorIn(data.toString(), call[0]);
    blobs.push(data);
  }
  return blobs;
}

function requestJson<Answer>(call: readonly unknown[], order?: TaskRequest): Answer {
  return JSON.parse(request(call, order)[0].toString()) as Answer;
}

/**
 * Converts the text of a Spark exception into an error. If the text embeds an error that Latent threw on an
 * executor, returns that error.
 */
function errorIn(text: string, call: unknown): Error {
  const encoded = /latent-failure:([\da-f]+)/.exec(text)?.[1];
  if (encoded === undefined) {
    let code: ErrorCode = "SPARK_FAILED";
    if (call === "read") code = "UNREADABLE";
    else if (call === "claim") code = "UNWRITABLE";
    return new LatentError(code, `Spark has failed: ${failureReasonIn(text)}`);
  }
  const failure = JSON.parse(Buffer.from(encoded, "hex").toString()) as Failure;
  return failure.code === "NOT_INSTALLED"
    ? new LatentError(failure.code, `${failure.message}\n${EXECUTOR_NEEDS}`)
    : toError(failure);
}

class SparkDataset<Item> implements Dataset<Item> {
  readonly id: number;
  /** True if the items are raw bytes from glue/latent_job.py, rather than serialised JavaScript values. */
  readonly #isRaw: boolean;

  constructor(call: readonly unknown[], order?: TaskRequest, isRaw: boolean = false) {
    this.id = requestJson(call, order);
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

  #order(task: Task<Item, never, unknown>, shared: unknown): TaskRequest {
    return { task: TASKS.indexOf(task), shared, isRaw: this.#isRaw };
  }
}

const idOf = (dataset: unknown): number => (dataset as SparkDataset<unknown>).id;

export class Spark implements Cluster {
  cores(): number {
    return requestJson(["cores"]);
  }

  /**
   * Creates the output folder, and returns the paths that glue/latent_job.py will delete unless `publish`
   * completes. Throws UNWRITABLE if the folder is not empty or cannot be created.
   */
  claim(out: string): string[] {
    const paths = request(["claim"]).map(String);
    if (paths.length > 0) return paths;
    throw new LatentError(
      "UNWRITABLE",
      `Cannot write ${out}. Give ${mention("out")} a folder that is new or empty.`,
    );
  }

  /** Returns a dataset with the given number of partitions and no items. */
  empty(partitions: number): Dataset<never> {
    return new SparkDataset(["empty", partitions]);
  }

  /** Reads the job's input files as batches of JSON lines, which steps/records.ts parses. */
  read({ inputs, format }: Job): Dataset<Buffer> {
    return new SparkDataset(["read", inputs, format], undefined, true);
  }

  /** Writes the document vectors as Parquet, and puts them and the local file `model` into the output folder. */
  publish(vectors: Dataset<Buffer>, model: string): void {
    request(["publish", idOf(vectors), model]);
  }
}
