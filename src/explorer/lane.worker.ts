import { workerData } from "node:worker_threads";
import { LatentIndex } from "../api/latent-index.js";
import { serveTasks } from "../workers/task-pool.js";
import { failure, type Reply } from "./failures.js";
import { type Call, reply } from "./routes.js";

let index: LatentIndex | undefined;

serveTasks<Call, Reply>(async (call) => {
  try {
    index ??= await LatentIndex.open(workerData as string, { create: false });
    return [await reply(index, call), []];
  } catch (error) {
    return [failure(error), []];
  }
});
