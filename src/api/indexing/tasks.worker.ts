import { workerData } from "node:worker_threads";
import type { Analysis } from "../../text/analyser.js";
import { serveTasks } from "../../workers/task-pool.js";
import { createHandler } from "./tasks.js";

serveTasks(createHandler(workerData as Analysis));
