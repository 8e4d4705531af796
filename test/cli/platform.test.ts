import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { bin, latentJson, program, root, scratch, shell } from "../support/cli.js";
import { jsonLines, NINE, subjectDocuments } from "../support/corpora.js";

/** A copy of the built package, with or without its dependencies. */
function copyOfPackage({ installed }) {
  const folder = scratch({ "package.json": JSON.stringify(manifest), "nine.jsonl": jsonLines(NINE) });
  cpSync(join(root, "dist"), join(folder, "dist"), { recursive: true });
  if (installed) symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  return folder;
}

test("the command runs the code that is in its file", () => {
  const folder = copyOfPackage({ installed: true });
  const file = join(folder, "dist/command.cjs");
  writeFileSync(file, readFileSync(file, "utf8").replace("Search by meaning,", "SEARCH BY MEANING,"));
  expect(shell(folder, `"$NODE" ${manifest.bin.latent} --help`).stdout).toContain("SEARCH BY MEANING");
});

test("Node 20 is never given a better-sqlite3 past 12, and a missing one is a clear error", () => {
  expect({ ...manifest.dependencies, ...manifest.optionalDependencies }["better-sqlite3"]).toMatch(
    /^\^12[\d.]+$/,
  );
  const folder = copyOfPackage({ installed: false });
  latentJson(folder, ["index", "nine.jsonl"]);
  expect(shell(folder, `NODE_PATH= "$NODE" ${manifest.bin.latent} info`)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: better-sqlite3 is not installed.*--allow-build/),
  });
});

test("threads that start together all compile the kernels, and relaxed SIMD stays on for the host", () => {
  const code = `
    import { readFileSync } from "node:fs";
    import { once } from "node:events";
    import { isMainThread, Worker, workerData as gate } from "node:worker_threads";
    import { truncatedSvd } from "latent-lsa";
    if (isMainThread) {
      for (let round = 0; round < 5; round++) {
        const workerData = new Int32Array(new SharedArrayBuffer(4));
        await Promise.all([1, 2, 3, 4].map(() => once(new Worker(new URL(import.meta.url), { workerData, execArgv: [] }), "exit")));
      }
      console.log(WebAssembly.validate(readFileSync("node_modules/latent-lsa/dist/kernels.wasm")));
    } else {
      for (Atomics.add(gate, 0, 1); Atomics.load(gate, 0) < 4; );
      await truncatedSvd([[1, 2], [3, 4]], { dimensions: 1 });
    }`;
  const flags = process.versions.node.startsWith("20.") ? ["--experimental-wasm-relaxed-simd"] : [];
  expect(program(code, { flags })).toBe("true\n");
});

describe.skipIf(process.platform !== "linux")("under a limit on address space", () => {
  const LIMIT = "ulimit -v 16000000";

  test("the command works, on threads and from standard input, and keeps its exit codes", () => {
    const folder = scratch({ "many.jsonl": jsonLines(subjectDocuments(45_000)) });
    const limited = (line) => shell(folder, `${LIMIT}; ${line}`);
    expect(limited("latent index - --threads 8 < many.jsonl").stdout).toContain("45000 added");
    const { hits } = JSON.parse(limited("latent search ship --json").stdout);
    expect(hits).toEqual(latentJson(folder, ["search", "ship"]).hits);
    expect([
      limited("latent topics").status,
      limited("latent show nobody").status,
      limited("latent search").status,
    ]).toEqual([0, 1, 2]);
  });

  test("the command reads a descriptor that it is handed", () => {
    const folder = scratch({ "nine.jsonl": jsonLines(NINE), "stop.txt": "trees" });
    shell(folder, `${LIMIT}; latent index nine.jsonl --stopwords /dev/fd/4 4< stop.txt`);
    expect(latentJson(folder, ["info"]).settings.stopWords).toEqual(["trees"]);
  });

  test.each([
    ["Ctrl+C", "SIGINT", -1, [0, null]],
    ["a request to end", "SIGTERM", 1, [0, null]],
    ["a kill", "SIGKILL", 1, [null, "SIGKILL"]],
  ] as const)("%s ends the whole command", async (_, signal, target, ending) => {
    const folder = scratch({ "nine.jsonl": jsonLines(NINE) });
    latentJson(folder, ["index", "nine.jsonl"]);
    const line = `${LIMIT}; exec "$0" "$1" serve --db latent.db --port 0 --json`;
    const command = spawn("sh", ["-c", line, process.execPath, bin], { cwd: folder, detached: true });
    await once(command.stdout, "data");
    // A terminal signals the whole group. The streams close only when no process has them any more.
    process.kill(target * command.pid, signal);
    expect(await Promise.all([once(command, "close"), text(command.stderr)])).toEqual([ending, ""]);
  });

  test("the library names a remedy that works", () => {
    const code = `
      import { LatentError, LatentIndex } from "latent-lsa";
      const index = await LatentIndex.open(":memory:");
      await index.add(${JSON.stringify(NINE)}).then(
        () => console.log(index.search("graph").hits.length > 0),
        (error) => console.log(error instanceof LatentError, error.code, error.cause.name, error.message),
      );`;
    const printed = program(code, { before: LIMIT });
    expect(printed).toMatch(/^true LIMIT_EXCEEDED RangeError /);
    expect(program(code, { before: LIMIT, flags: printed.match(/--[\w-]+/) })).toBe("true\n");
  });
});
