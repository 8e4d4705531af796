// With real Spark, if spark-submit is on the path. All stays on the loopback interface.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fitOnSpark } from "../../../src/index.js";
import { bin, latentJson, root, scratch } from "../../support/cli.js";
import { jsonLines } from "../../support/corpora.js";
import { expectSameValues, mixedRecords, neighboursIn } from "./support.js";

const hasSpark =
  spawnSync("sh", ["-c", "command -v spark-submit"]).status === 0 && existsSync("/proc/self/environ");
const TWO_EXECUTORS = "local-cluster[2,1,1024]";
const QUIET = ["--conf", "spark.ui.enabled=false"];
const records = mixedRecords(600);
const CORPUS = {
  "corpus/a.jsonl": jsonLines(records.slice(0, 350)),
  "corpus/more/b.jsonl": jsonLines(records.slice(350)),
};

/** Every process of a job inherits this variable. */
const environmentOf = (folder) => ({ LATENT_TEST_JOB: folder, SPARK_LOCAL_IP: "127.0.0.1" });

function processesOf(folder) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const [environment, command] = ["environ", "cmdline"].map((name) =>
        readFileSync(`/proc/${pid}/${name}`, "latin1"),
      );
      return environment.includes(`LATENT_TEST_JOB=${folder}\0`) && /^\d/.test(pid)
        ? { pid: Number(pid), command }
        : [];
    } catch {
      return [];
    }
  });
}

const expectNoProcess = (folder) => vi.waitFor(() => expect(processesOf(folder)).toEqual([]), 20_000);

function spark(folder, args, env = {}) {
  const child = spawn(process.execPath, [bin, "spark", ...args, ...QUIET], {
    cwd: folder,
    env: { ...process.env, ...environmentOf(folder), ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name in output) child[name].on("data", (text) => (output[name] += text));
  return { child, ended: once(child, "close").then(([status, signal]) => ({ status, signal, ...output })) };
}

const python = (folder, code) =>
  execFileSync("python3", ["-c", code], { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 });

function vectorsIn(folder, path) {
  const code = `import json, pyarrow.parquet as p; print(json.dumps(p.read_table("${path}").to_pylist()))`;
  return new Map(JSON.parse(python(folder, code)).map(({ id, vector }) => [id, vector]));
}

function indexed(folder) {
  latentJson(folder, ["index", ...Object.keys(CORPUS), "-k", "12"]);
  latentJson(folder, ["export", "documents", "--out", "vectors.jsonl"]);
  const lines = readFileSync(join(folder, "vectors.jsonl"), "utf8").trim().split("\n");
  const vectors = new Map(lines.map((line) => Object.values(JSON.parse(line))));
  return { singularValues: latentJson(folder, ["info"]).singularValues, vectors };
}

describe.skipIf(!hasSpark)("on Spark", { timeout: 400_000 }, () => {
  test("two executors give an index's values and neighbours, though one is killed in mid-fit", async () => {
    const folder = scratch(CORPUS);
    for (const [name, value] of Object.entries(environmentOf(folder))) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const [phases, executors] = [[], []];
    const onProgress = ({ phase }) => {
      if (
        (phases.push(phase) && phases.filter((other) => other === "decomposing").length !== 3) ||
        executors.length > 0
      )
        return;
      executors.push(
        ...processesOf(folder).filter(({ command }) => command.includes("CoarseGrainedExecutorBackend")),
      );
      process.kill(executors[0].pid, "SIGKILL");
    };
    const options = {
      master: TWO_EXECUTORS,
      out: join(folder, "out"),
      dimensions: 12,
      submit: QUIET,
      onProgress,
    };
    const report = await fitOnSpark(join(folder, "corpus"), options);
    vi.unstubAllEnvs();
    expect(executors.length).toBe(2);
    expect([...new Set(phases)]).toEqual(["reading", "decomposing", "saving"]);
    await expectNoProcess(folder);

    const expected = indexed(folder);
    expectSameValues(report.singularValues, expected.singularValues);
    expect(readdirSync(join(folder, "out")).sort()).toEqual(["documents", "model.db"]);
    expect(latentJson(folder, ["info", "--db", "out/model.db"])).toMatchObject({
      documents: 0,
      singularValues: report.singularValues,
    });
    const vectors = vectorsIn(folder, "out/documents");
    expect([vectors.size, neighboursIn(vectors)]).toEqual([600, neighboursIn(expected.vectors)]);
  });

  test("Parquet gives the same, into an empty folder, with options for spark-submit", async () => {
    const folder = scratch(CORPUS);
    mkdirSync(join(folder, "out"));
    const read = `[pyarrow.json.read_json(name) for name in ${JSON.stringify(Object.keys(CORPUS))}]`;
    const dated = `pyarrow.concat_tables(${read}).append_column("when", [pyarrow.array(range(600), "timestamp[ns]")])`;
    python(folder, `import pyarrow.json, pyarrow.parquet as p; p.write_table(${dated}, "all.parquet")`);
    const args = [
      "all.parquet",
      "--driver-memory",
      "700m",
      "--master",
      "local[2]",
      "--out",
      "out",
      "-k",
      "12",
      "--json",
    ];
    const { status, stdout, stderr } = await spark(folder, args).ended;
    expect(status, stderr).toBe(0);
    expectSameValues(JSON.parse(stdout).singularValues, indexed(folder).singularValues);
  });

  async function expectFailure(folder, args, message) {
    const { status, stderr } = await spark(folder, [
      "corpus",
      "--master",
      "local[1]",
      "--out",
      "out",
      ...args,
    ]).ended;
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    await expectNoProcess(folder);
  }

  test("a malformed record names its file, and leaves nothing", async () => {
    const folder = scratch({ ...CORPUS, "corpus/c d.jsonl": '{"id": "x", "text": "fine"}\n{"id": oops}\n' });
    await expectFailure(folder, [], /corpus\/c d\.jsonl, line 2: not valid JSON/);
    expect(readdirSync(folder)).toEqual(["corpus"]);
  });

  test("a damaged file is named without Spark's stack, and a mistyped option is wrong usage", async () => {
    const folder = scratch({ "corpus/cut.jsonl.gz": gzipSync(CORPUS["corpus/a.jsonl"]).subarray(0, 5000) });
    await expectFailure(
      folder,
      [],
      /error: Spark has failed: [\w ]+file:\S+cut\.jsonl\.gz\.\nUnexpected end of input stream\n$/,
    );
    const { status, stderr } = await spark(folder, ["corpus", "--out", "out", "--dimension", "3"]).ended;
    expect([status, stderr]).toEqual([2, expect.stringContaining("has the option --dimension")]);
  });

  test("a folder that holds anything is refused, and left as it was", async () => {
    const folder = scratch({ ...CORPUS, "out/model.db": "mine" });
    await expectFailure(folder, [], /--out a folder that is new or empty/);
    expect(readFileSync(join(folder, "out/model.db"), "utf8")).toBe("mine");
  });

  test("an executor without Node, or with another version of Latent, is named", async () => {
    const folder = scratch({ ...CORPUS, "other/package.json": '{"version": "0.0.1"}' });
    const command = (words) => ["--conf", `spark.executorEnv.LATENT_COMMAND=${words}`];
    await expectFailure(folder, command(`no-such-node ${bin}`), /cannot run no-such-node.*\n.*needs Node/);
    symlinkSync(join(root, "node_modules"), join(folder, "other/node_modules"));
    for (const name of ["latent.cjs", "command.cjs", "spark-executor.cjs", "kernels.wasm"])
      cpSync(join(dirname(bin), name), join(folder, "other/dist", name));
    await expectFailure(
      folder,
      command(`${process.execPath} ${folder}/other/dist/latent.cjs`),
      /Latent 0\.0\.1.*another version/,
    );
    expect(existsSync(join(folder, "out"))).toBe(false);
  });

  test("an interrupted job spares what someone else has put into its folder", async () => {
    const folder = scratch(CORPUS);
    const { child, ended } = spark(folder, ["corpus", "--master", "local[2]", "--out", "out"]);
    await vi.waitUntil(
      () => processesOf(folder).some(({ command }) => command.includes("spark-executor")),
      200_000,
    );
    writeFileSync(join(folder, "out/notes.md"), "mine");
    child.kill("SIGTERM");
    await ended;
    expect(readdirSync(join(folder, "out"))).toEqual(["notes.md"]);
  });

  test.each([
    ["SIGINT", "latent.cjs\0spark\0"],
    ["SIGKILL", "latent.cjs\0spark\0"],
    ["SIGKILL", "SparkSubmit"],
  ])("after %s to %j, no output and no process is left", async (signal, victim) => {
    const folder = scratch(CORPUS);
    const { ended } = spark(folder, ["corpus", "--master", "local[2]", "--out", "out"]);
    const isAtWork = () => processesOf(folder).some(({ command }) => command.includes("spark-executor"));
    await vi.waitUntil(isAtWork, { timeout: 200_000, interval: 200 });
    expect(existsSync(join(folder, "out"))).toBe(true);
    process.kill(processesOf(folder).find(({ command }) => command.includes(victim)).pid, signal);
    expect(await ended).toMatchObject(victim === "SparkSubmit" ? { status: 1 } : { signal });
    await expectNoProcess(folder);
    expect(readdirSync(folder)).toEqual(["corpus"]);
  });
});

test("without Spark, or without Java, the command says so", async () => {
  const folder = scratch(CORPUS);
  const run = () => spark(folder, ["corpus", "--out", "out"], { SPARK_HOME: folder }).ended;
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining("Install Apache Spark") });
  mkdirSync(join(folder, "bin"));
  writeFileSync(join(folder, "bin/spark-submit"), '#!/bin/sh\necho "JAVA_HOME is not set" >&2\nexit 1\n');
  chmodSync(join(folder, "bin/spark-submit"), 0o755);
  expect(await run()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/JAVA_HOME is not set\n.*needs Java/),
  });
  expect(existsSync(join(folder, "out"))).toBe(false);
});

describe.skipIf(!hasSpark)("a host that is set up otherwise", () => {
  test("under the C locale, with a space in TMPDIR, fits every file", async () => {
    const folder = scratch({
      "corpus/a.jsonl": jsonLines(records.slice(0, 60)),
      "corpus/Büro.jsonl": jsonLines(records.slice(60, 100)),
      "my temp/keep": "",
    });
    const env = { LC_ALL: "C", LANG: "C", TMPDIR: join(folder, "my temp") };
    const { stdout, status } = await spark(
      folder,
      ["corpus", "--master", "local[1]", "-k", "4", "--out", "out", "--json"],
      env,
    ).ended;
    expect(status).toBe(0);
    expect([JSON.parse(stdout).documents, existsSync(join(folder, "out/model.db"))]).toEqual([100, true]);
  }, 240_000);

  test("passes frames through small pipes, if it refuses large ones", () => {
    const code = `
import fcntl, sys
sys.dont_write_bytecode = True
def refuse(*_): raise PermissionError(1, "Operation not permitted")
fcntl.fcntl = refuse
from latent_pipe import Node
node = Node(["cat"])
node.send(7, b"frame")
print(node.receive())`;
    expect(python(join(root, "src/build/spark/glue"), code)).toBe("(7, b'frame')\n");
  });
});
