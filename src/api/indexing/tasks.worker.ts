import { serveTasks } from "../../workers/task-pool.js";
import { createHandler } from "./tasks.js";

serveTasks(createHandler());
