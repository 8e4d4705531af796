import { workerData } from "node:worker_threads";
import { LatentError } from "../errors.js";
import { LatentIndex } from "../latent-index.js";
import "../linalg/kernels/node-host.js";
import { mention, useWording } from "../mentions.js";
import type { Progress } from "../progress.js";
import { serve } from "../workers/remote.js";
import type { Reply } from "./failures.js";
import { reply } from "./routes.js";
import type { SlowCall } from "./slow-calls.js";

// The server's own thread does the wording.
useWording(mention);

let index: LatentIndex | undefined;

serve<SlowCall, Reply>(async ([call, overtaken], report) => {
  index ??= await LatentIndex.open(workerData as string, { create: false });
  const onProgress = (progress: Progress): void => {
    if (Atomics.load(overtaken, 0) === 1)
      throw new LatentError("INDEX_BUSY", "A newer request has overtaken this one.");
    report(progress);
  };
  return [await reply(index, call, { onProgress })];
});
