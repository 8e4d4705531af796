// Builds dist/: the WebAssembly kernels, the library with its types, and bundles of the command and the workers.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const run = (args) => execFileSync(process.execPath, args, { stdio: "inherit" });

rmSync("dist", { recursive: true, force: true });
run(["node_modules/assemblyscript/bin/asc.js", "--config", "src/linalg/kernels/assembly/asconfig.json"]);
run(["node_modules/typescript/bin/tsc"]);

// The character maps of pdf.js, with their licence. unpdf has its code, but not these.
cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });

// Node takes longer to load a hundred modules than a search takes, so each program is one CommonJS file.
// Modules behind import() still run only when they are needed.
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
/** Every search needs commander and natural's English stemmer. The other dependencies stay outside. */
const BUNDLED = ["commander", "natural"];

// The explorer's page carries its own libraries, so that it needs no network.
const { metafile } = await build({
  entryPoints: ["main.ts", "style.css", "index.html", "icon.svg"].map((file) => `src/explorer/page/${file}`),
  outdir: "dist/explorer/page",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
});
const inPage = Object.keys(metafile.outputs["dist/explorer/page/main.js"].inputs).flatMap(
  (path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
);

const licences = [...new Set([...BUNDLED, ...inPage])].map((name) => {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
});
writeFileSync("dist/BUNDLED-LICENCES.txt", licences.join("\n\n"));

/** The language detector cannot be required, so a bundle reaches it through the library's own file. */
const detectorApart = {
  name: "detector-apart",
  setup: (plugin) =>
    plugin.onResolve({ filter: /\/detector\.js$/ }, () => ({ path: "./text/detector.js", external: true })),
};

await build({
  entryPoints: {
    latent: "src/cli/main.ts",
    "team.worker": "src/linalg/kernels/team.worker.ts",
    "tasks.worker": "src/indexing/tasks.worker.ts",
    "fit.worker": "src/indexing/fit.worker.ts",
    "slow-calls.worker": "src/explorer/slow-calls.worker.ts",
  },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20.19",
  supported: { "dynamic-import": false },
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  minifyWhitespace: true,
  plugins: [detectorApart],
});
chmodSync("dist/latent.cjs", 0o755);
