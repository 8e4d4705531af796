import "../../linalg/kernels/node-host.js";
import { serveTasks } from "../../workers/thread.js";
import { BuildTasks } from "./tasks.js";

serveTasks(new BuildTasks());
