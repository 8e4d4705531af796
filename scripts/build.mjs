// Builds dist/: the WebAssembly kernels, the library with its types, and bundles of the command and the workers.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

const run = (script, ...args) => execFileSync(process.execPath, [script, ...args], { stdio: "inherit" });

rmSync("dist", { recursive: true, force: true });
run("node_modules/assemblyscript/bin/asc.js", "--config", "src/kernels/assembly/asconfig.json");
run("node_modules/typescript/bin/tsc");

// Node takes longer to load a hundred modules than a search takes, so each program is one CommonJS file.
// Dependencies stay outside, and modules behind import() still run only when they are needed.
await build({
  entryPoints: {
    latent: "src/cli/main.ts",
    "team.worker": "src/kernels/team.worker.ts",
    "tasks.worker": "src/api/indexing/tasks.worker.ts",
    "decompose.worker": "src/api/indexing/decompose.worker.ts",
  },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20.19",
  packages: "external",
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
});
chmodSync("dist/latent.cjs", 0o755);
