import { workerData } from "node:worker_threads";
import "../linalg/kernels/node-host.js";
import type { Analysis } from "../text/analyser.js";
import { serve } from "../workers/remote.js";
import { createHandler } from "./tasks.js";

serve(createHandler(workerData as Analysis));
