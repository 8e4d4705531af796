import { workerData } from "node:worker_threads";
import { LatentIndex } from "../latent-index.js";
import "../linalg/kernels/node-host.js";
import { mention, useWording } from "../mentions.js";
import { serve } from "../workers/remote.js";
import type { Reply } from "./failures.js";
import { type Call, reply } from "./routes.js";

// The server's own thread does the wording.
useWording(mention);

let index: LatentIndex | undefined;

serve<Call, Reply>(async (call) => {
  index ??= await LatentIndex.open(workerData as string, { create: false });
  return [await reply(index, call)];
});
