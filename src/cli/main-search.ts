// A program of its own, so that a search loads no other command.
import { protectExclusions, register } from "./commands/search.js";
import { run } from "./program.js";

run([register], protectExclusions(process.argv));
