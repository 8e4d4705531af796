// The driver process, which coordinates a fit on Spark and runs the SVD solver.
// build/spark/glue/latent_job.py starts it, with the job's temporary folder as its argument.
import "../linalg/kernels/node-host.js";
import { readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Spark } from "../build/spark/cluster.js";
import { fitDistributed } from "../build/spark/fit.js";
import { EVENT, type Job, type JobEvent, type SparkReport } from "../build/spark/job.js";
import { pingTask } from "../build/spark/tasks.js";
import type { Progress } from "../progress.js";
import { saveModel } from "../sync/model-file.js";
import { toFailure } from "../workers/failure.js";

const emit = (event: JobEvent): void => {
  writeSync(2, `\n${EVENT}${JSON.stringify(event)}\n`);
};
const onProgress = (progress: Progress): void => emit({ progress });

async function runJob(folder: string): Promise<SparkReport> {
  const job = JSON.parse(readFileSync(join(folder, "job.json"), "utf8")) as Job;
  const spark = new Spark();
  const model = join(folder, "model.db");
  onProgress({ phase: "reading", done: 0, total: 1 });
  emit({ claimed: spark.claim(job.out) });
  const lines = spark.read(job);
  await spark.empty(spark.cores()).map(pingTask, undefined).collect();
  const { space, vectors, report } = await fitDistributed(spark, lines, job, onProgress);
  onProgress({ phase: "saving", done: 0, total: 2 });
  await saveModel(space, model);
  onProgress({ phase: "saving", done: 1, total: 2 });
  spark.publish(vectors, model);
  return {
    ...report,
    files: ["model.db", "documents"].map((name) => `${job.out.replace(/\/+$/, "")}/${name}`),
  };
}

void runJob(process.argv[2]).then(
  (report) => emit({ report }),
  (error: unknown) => emit({ failure: toFailure(error) }),
);
