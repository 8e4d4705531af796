import "../linalg/kernels/node-host.js";
import { endWithParent, needsRestart, restart } from "./address-space.js";
import { run } from "./program.js";

endWithParent();
if (needsRestart()) void restart();
else run(process.argv);
