import { workerData } from "node:worker_threads";
import "../linalg/kernels/node-host.js";
import type { Analysis } from "../text/analyser.js";
import { serveTasks } from "../workers/thread.js";
import { createTasks } from "./tasks.js";

serveTasks(createTasks(workerData as Analysis));
