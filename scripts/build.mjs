// Builds dist/: the WebAssembly kernels, then the library with its types.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";

const run = (script, ...args) => execFileSync(process.execPath, [script, ...args], { stdio: "inherit" });

run("node_modules/assemblyscript/bin/asc.js", "--config", "src/kernels/assembly/asconfig.json");
run("node_modules/typescript/bin/tsc");
chmodSync("dist/cli/main.js", 0o755);
