import { COMMANDS } from "./commands.js";
import { run } from "./program.js";

run(COMMANDS, process.argv);
