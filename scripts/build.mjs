// Builds dist/: the WebAssembly kernels, the library with its types, and bundles of the command and the workers.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { build } from "esbuild";

const run = (args, options) => execFileSync(process.execPath, args, { stdio: "inherit", ...options });

rmSync("dist", { recursive: true, force: true });
run(["node_modules/assemblyscript/bin/asc.js", "--config", "src/kernels/assembly/asconfig.json"]);
run(["node_modules/typescript/bin/tsc"]);

// Node takes longer to load a hundred modules than a search takes, so each program is one CommonJS file.
// Modules behind import() still run only when they are needed.
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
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
const MODULE_URL = '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;';
const bundle = (options) =>
  build({
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20.19",
    supported: { "dynamic-import": false },
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    define: { "import.meta.url": "moduleUrl" },
    ...options,
  });

await bundle({
  entryPoints: {
    "team.worker": "src/kernels/team.worker.ts",
    "tasks.worker": "src/api/indexing/tasks.worker.ts",
    "decompose.worker": "src/api/indexing/decompose.worker.ts",
    "lane.worker": "src/explorer/lane.worker.ts",
  },
  banner: { js: MODULE_URL },
});
await bundle({ entryPoints: { latent: "src/cli/launch.ts" } });

/** Leaves the modules that match, where import() reaches them, to the library's own files. */
const leaveOut = (filter) => ({
  name: "leave-out",
  setup: (plugin) =>
    plugin.onResolve({ filter }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import"
        ? { path: `./${relative("src", join(resolveDir, path)).replaceAll(sep, "/")}`, external: true }
        : undefined,
    ),
});
for (const [name, plugins] of [
  ["main", [leaveOut(/\/detector\.js$/)]],
  ["main-search", [leaveOut(/\/(indexing|export|sources|map)\//)]],
]) {
  await bundle({
    entryPoints: [`src/cli/${name}.ts`],
    outExtension: { ".js": ".bundle" },
    plugins,
    minifyWhitespace: true,
    // Commander loads this for subcommands that are separate programs. There are none, and it brings all of net along.
    alias: { "node:child_process": "node:fs" },
    banner: { js: `(function (require, __filename) { ${MODULE_URL}` },
    footer: { js: "})" },
  });
  writeFileSync(`dist/${name}.bytecode`, "");
}
chmodSync("dist/latent.cjs", 0o755);

// See src/cli/launch.ts.
const folder = mkdtempSync(join(tmpdir(), "latent-build-"));
try {
  const env = { ...process.env, LATENT_SAVE_BYTECODE: "1", LATENT_DB: join(folder, "warm.db") };
  const input = ["heart attack", "heart surgery", "attack and surgery"]
    .map((text) => JSON.stringify({ text }))
    .join("\n");
  run(["dist/latent.cjs", "index", "-"], { env, input, stdio: "pipe" });
  run(["dist/latent.cjs", "search", "surgery atack", "--json"], { env, stdio: "pipe" });
  run(["dist/latent.cjs", "search", "heart attack", "--explain"], { env, stdio: "pipe" });
} catch (error) {
  // As when better-sqlite3 was installed without its build script. The command only starts a little later.
  console.error(`The command's bytecode was not saved: ${error.stderr ?? error.message}`);
} finally {
  rmSync(folder, { recursive: true });
}
