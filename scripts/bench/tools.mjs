import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { performance } from "node:perf_hooks";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

export const K = 256;

const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.latent);
export const peersScript = join(root, "scripts/bench/peers.py");

/** Without the settings that hold OpenBLAS back, and one that slows every start of Node and so flatters a ratio to it. */
export const env = {
  ...process.env,
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
  NODE_EXTRA_CA_CERTS: undefined,
};

export const scratch = mkdtempSync(join(tmpdir(), "latent-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** The folder of an environment in .peers/, which is made from conda-forge on first use. */
export function condaEnvironment(name, packages) {
  const prefix = join(root, ".peers", name);
  if (existsSync(join(prefix, "bin/python"))) return prefix;
  const installer = ["micromamba", "mamba", "conda"].find((name) => !spawnSync(name, ["--version"]).error);
  if (!installer) throw new Error(`Install micromamba, by which the benchmark gets ${packages.join(", ")}.`);
  const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages];
  execFileSync(installer, args, { stdio: ["ignore", 2, 2] });
  return prefix;
}

export const python = () =>
  process.env.LATENT_PYTHON ??
  join(condaEnvironment("python", ["python=3.12", "scipy", "scikit-learn", "umap-learn"]), "bin/python");

function json(command, args) {
  return JSON.parse(
    execFileSync(command, args.map(String), { env, maxBuffer: 2 ** 30, stdio: ["ignore", "pipe", "pipe"] }),
  );
}

export const peer = (...args) => json(python(), [peersScript, ...args]);
export const latent = (...args) => json(process.execPath, [bin, ...args, "--json"]);

/** The wall time and peak memory of a whole process. */
export const measure = (...command) => peer("process", ...command);
export const measureLatent = (...args) => measure(process.execPath, bin, ...args);

export function buildIndex(corpus, db, ...more) {
  removeIndex(db);
  return measureLatent("index", corpus, "-k", K, "--db", db, ...more);
}

/** The path of a new export of the "matrix" or the "documents". */
export const exported = (what, db) =>
  latent("export", what, "--out", join(scratch, what === "matrix" ? "matrix.mtx" : "vectors.npy"), "--db", db)
    .files[0];

export const textOf = (corpus) =>
  corpus.endsWith(".gz") ? gunzipSync(readFileSync(corpus)) : readFileSync(corpus);
export const linesOf = (corpus) => textOf(corpus).toString().trim().split("\n");

/** Documents spread evenly over the index. */
export function sample(open, count) {
  const { documents } = open.list({ limit: open.info().documents });
  return Array.from({ length: Math.min(count, documents.length) }, (_, i) =>
    open.show(documents[Math.floor((i * documents.length) / count)].id),
  );
}

/** In seconds. */
export function timed(job) {
  const start = performance.now();
  job();
  return (performance.now() - start) / 1000;
}

export async function timedAsync(job) {
  const start = performance.now();
  await job();
  return (performance.now() - start) / 1000;
}

export const seconds = (results) => median(results.map((result) => result.seconds));

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs the jobs in turn, so that a slow moment of the machine hits them alike. Returns each one's results. */
export function interleaved(runs, ...jobs) {
  const rounds = Array.from({ length: runs }, (_, run) => jobs.map((job) => job(run)));
  return jobs.map((_, i) => rounds.map((round) => round[i]));
}

export function removeIndex(path) {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
}

export const duration = (seconds) =>
  seconds < 1 ? `${(1000 * seconds).toPrecision(3)} ms` : `${Number(seconds.toPrecision(3))} s`;

export function printRow(...cells) {
  const widths = [44, 12, 34, 0];
  console.log(
    cells
      .map((cell, i) => String(cell).padEnd(widths[i] ?? 0))
      .join(" ")
      .trimEnd(),
  );
}

/** The comparisons with other programs that this run has made so far, for its chart. */
export const peerTimes = [];

/** Prints a comparison of two times with another program, and keeps it for the chart. */
export function compareWithPeer(work, ours, peerName, theirs) {
  compare(work, ours, peerName, theirs);
  peerTimes.push({ work, ours, peerName, theirs });
}

/** Prints one row of a comparison, where less is better. */
export function compare(work, ours, peerName, theirs, format = duration) {
  printRow(work, format(ours), `${peerName} ${format(theirs)}`, `peer/ours ${(theirs / ours).toFixed(2)}`);
}
