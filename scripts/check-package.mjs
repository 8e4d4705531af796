// node scripts/check-package.mjs [--git] [--manager COMMAND] [--install-with NODE] [--run-with NODE]
// Installs the package outside the checkout, from its tarball or from this repository's git URL, and uses the
// command, the library with its types, the workers, the kernels, the explorer, MCP, watching and an exported site. The package is built by the Node
// that runs this script. It is installed by "npm install" or another command, and perhaps by other versions of Node.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { chromium } from "playwright-core";
import { staticHost } from "./static-host.mjs";
import { tryApplication } from "./try-application.mjs";

const { values: flags } = parseArgs({
  options: {
    git: { type: "boolean" },
    manager: { type: "string", default: "npm install" },
    "install-with": { type: "string", default: process.execPath },
    "run-with": { type: "string" },
  },
});
/** Makes this the Node of every command from here on. */
const useNode = (node) => (process.env.PATH = dirname(resolve(node)) + delimiter + process.env.PATH);

const folder = mkdtempSync(join(tmpdir(), "latent-package-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const run = (command, args, cwd = folder) =>
  execFileSync(command, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "inherit"],
  });
const write = (name, text) => writeFileSync(join(folder, name), text);
const bin = join(folder, "node_modules/.bin/latent");
const latent = (...args) => JSON.parse(run(bin, [...args, "--json"]));

function pack() {
  const [{ filename, files }] = JSON.parse(run("npm", ["pack", "--json", "--pack-destination", folder], "."));
  const unwanted = files
    .map(({ path }) => path)
    .filter((path) => !/^(dist\/|docs\/|package\.json$|README|LICENSE|CHANGELOG)/.test(path));
  assert.deepEqual(unwanted, []);
  return `./${filename}`;
}

write("package.json", JSON.stringify({ type: "module", allowScripts: { "better-sqlite3": true } }));
const source = flags.git ? `git+${pathToFileURL(".").href}` : pack();
const [manager, ...words] = flags.manager.split(" ");
useNode(flags["install-with"]);
run(manager, [...words, source]);
useNode(flags["run-with"] ?? flags["install-with"]);

// Enough text for every kind of worker to start, in a language that needs the detector.
const sentence = (i) =>
  `Die Kinder spielen heute im Garten, während ihre Eltern ${Array.from({ length: 40 }, (_, j) => `w${(i * j * j + j) % 2999}`).join(" und die ")}`;
write(
  "many.jsonl",
  Array.from({ length: 12_000 }, (_, i) => JSON.stringify({ id: `d${i}`, text: sentence(i) })).join("\n"),
);
assert.equal(
  latent("index", "many.jsonl", "--db", "many.db", "--threads", "2", "-k", "64", "--language", "de").added,
  12_000,
);
write(
  "note.md",
  `# Garten\n\n${"Die Kinder spielen heute im Garten, während ihre Eltern das Abendessen kochen. ".repeat(30)}`,
);
assert.equal(latent("index", "note.md", "--db", "note.db").language, "de");

assert.equal(latent("index", resolve("corpora/state-of-the-union.jsonl.gz")).added, 3211);
assert.equal(latent("search", "physicians").hits.length, 10);
write("queries.txt", "health care\n");
assert.equal(latent("search", "--queries", "queries.txt").runs.length, 1);
assert.equal(latent("export", "terms", "--out", "terms.npy").columns, 256);
assert.equal(
  latent("fa", resolve("corpora/tables/USArrests.csv"), "-k", "1", "--report", "report.html").variables
    .length,
  4,
);

write(
  "program.ts",
  `import { LatentIndex, type Hit } from "latent-lsa";
   import { truncatedSvd } from "latent-lsa/svd";
   import { pca } from "latent-lsa/tables";
   const index = await LatentIndex.open<{ year: number }>("latent.db");
   const hits: Hit<{ year: number }>[] = index.search("oil", { where: { year: { gte: 1960 }, not: { id: ["a"] } } }).hits;
   // @ts-expect-error So has a filter.
   index.list({ where: { year: "last" } });
   index.list({ where: { or: [{ year: [1961, null] }, { "a.b": true }] } });
   // @ts-expect-error The metadata has a type.
   void hits[0].metadata.month;
   const { singularValues } = await truncatedSvd([[3, 0], [0, 4]], { dimensions: 1 });
   console.log(hits.length, (await index.topics({ count: 3 })).topics.length, singularValues[0].toFixed(6), typeof pca);
   index.close();`,
);
run(process.execPath, [
  resolve("node_modules/typescript/bin/tsc"),
  "--strict",
  "--module",
  "nodenext",
  "--target",
  "es2023",
  "program.ts",
]);
assert.equal(run("node", ["program.js"]), "10 3 4.000000 function\n");

const bundling = [
  "program.ts",
  "--bundle",
  "--platform=node",
  "--format=esm",
  "--external:latent-lsa",
  "--outfile=out/app.mjs",
];
run(resolve("node_modules/.bin/esbuild"), [...bundling, "--log-level=error"]);
assert.equal(run("node", ["out/app.mjs"]), "10 3 4.000000 function\n");

run(resolve("node_modules/.bin/esbuild"), [
  ...bundling.filter((flag) => !flag.startsWith("--external")),
  "--log-level=error",
]);
assert.match(
  spawnSync("node", ["out/app.mjs"], { cwd: folder, encoding: "utf8" }).stderr,
  /--external:latent-lsa/,
);

await tryApplication(folder, "node");

const agent = new Client({ name: "check", version: "1" });
await agent.connect(new StdioClientTransport({ command: bin, args: ["mcp"], cwd: folder, env: process.env }));
assert.equal(
  (await agent.callTool({ name: "search", arguments: { query: "oil" } })).structuredContent.hits.length,
  10,
);
await agent.close();

// A site in a language with a stemmer of its own, and its types.
latent("export", "site", "--out", "site/search", "--root", ".", "--publish-sources", "--db", "note.db");
write(
  "page.ts",
  `import { search } from "./site/search/latent.js"; export const url: string | null = (await search("x")).hits[0].url;`,
);
run(process.execPath, [
  resolve("node_modules/typescript/bin/tsc"),
  "--strict",
  "--noEmit",
  "--module",
  "nodenext",
  "page.ts",
]);
const host = await staticHost(join(folder, "site"));
const browser = await chromium.launch({ executablePath: run("which", ["chromium"]).trim() });
try {
  const page = await browser.newPage();
  await page.goto(host.url);
  const { hits } = await page.evaluate(async () => (await import("/search/latent.js")).search("Kindern"));
  assert.deepEqual(
    hits.map(({ id }) => id),
    ["note.md"],
  );
} finally {
  await browser.close();
  host.close();
}

const watcher = spawn(bin, ["index", "--watch", "--db", "note.db", "--json"], {
  cwd: folder,
  stdio: ["ignore", "pipe", "ignore"],
});
try {
  await once(watcher.stdout, "data");
  write("note.md", "# Küche\n\nDie Eltern kochen das Abendessen.");
  assert.equal(JSON.parse((await once(watcher.stdout, "data"))[0]).updated, 1);
} finally {
  watcher.kill();
}

const [megabytes] = run("du", ["-sm", "node_modules"]).split("\t");
const server = spawn(bin, ["serve", "--port", "0", "--json"], {
  cwd: folder,
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const get = async (path) => {
    const response = await globalThis.fetch(new URL(path, url));
    assert.equal(response.status, 200, path);
    return response.text();
  };
  const assets = [...(await get("/")).matchAll(/(?:src|href)="(\/[^"]+\.(?:js|css))"/g)];
  assert.ok(assets.length > 0);
  for (const [, path] of assets) await get(path);
  assert.equal(JSON.parse(await get("/api/search?q=oil")).hits.length, 10);
  assert.ok(JSON.parse(await get("/api/topics")).topics.length > 1);
} finally {
  server.kill();
}
console.log(
  `The package works after "${flags.manager}", on Node ${run("node", ["--version"]).trim()}. It takes ${megabytes} MiB.`,
);
