// The entry point of the worker thread that a `JobThread` starts.
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import "../linalg/kernels/node-host.js";
import { mention, setMentionFormatter } from "../mentions.js";
import { transferListOf } from "../transfer.js";
import type { DocumentContent } from "../store/document-store.js";
import { serve } from "../workers/remote.js";
import type { JobContext } from "./context.js";
import { IndexHandle } from "./handle.js";
import type { JobRequest, JobWorkerData } from "./job-thread.js";
import { type Arguments, type JobName, runJob } from "./run.js";

/** The interval at which a job that is waiting checks whether the caller has aborted it. */
const POLL_MILLISECONDS = 20;

// Leave option names in messages as placeholders, for the calling thread to word as options or as CLI flags.
setMentionFormatter(mention);

const { path, options } = workerData as JobWorkerData;
const index = new IndexHandle(path, options);

serve<JobRequest, unknown>(async ({ name, values, flags, batches }, report) => {
  const controller = new AbortController();
  const { signal } = controller;
  const poll = (): void => {
    if (Atomics.load(flags, 0) === 1) controller.abort();
  };
  const timer = setInterval(poll, POLL_MILLISECONDS);
  // Always request one batch of documents ahead, so that the caller prepares it while this thread stores the
  // last.
  batches?.postMessage(undefined);
  let reports = 0;
  const context: JobContext = {
    index,
    signal,
    onProgress(progress): void {
      report(progress);
      reports++;
      poll();
    },
    async catchUp(): Promise<void> {
      while (Atomics.load(flags, 1) < reports) await setTimeout(1);
      poll();
    },
    nextBatch:
      batches &&
      (async () => {
        const [batch] = (await once(batches, "message", { signal })) as [DocumentContent[] | undefined];
        if (batch) batches.postMessage(undefined);
        return batch;
      }),
  };
  try {
    poll();
    const result = await runJob(name, values as Arguments<JobName>, context);
    return [result, transferListOf(result)];
  } finally {
    clearInterval(timer);
    batches?.close();
  }
});
