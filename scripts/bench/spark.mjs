// `latent spark` on two executor processes of one core each. It needs Linux, whose /proc tells each process's peak.
import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { performance } from "node:perf_hooks";
import { clearInterval, setInterval } from "node:timers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { generate } from "./generate.mjs";
import {
  bin,
  compare,
  condaEnvironment,
  duration,
  env,
  exported,
  K,
  latent,
  printRow,
  scratch,
} from "./tools.mjs";

const MASTER = "local-cluster[2,1,2048]";
const LARGE = 3_000_000;
const KINDS = {
  "Latent's driver": "spark-driver.cjs",
  "Latent on an executor": "spark-executor",
  "an executor's JVM": "CoarseGrainedExecutorBackend",
  "the driver's JVM": "SparkSubmit",
  "a Python worker": "pyspark.daemon",
  "the driver's Python": "latent_job.py",
};

/** With ARPACK and OpenBLAS where MLlib looks for native ones. */
function sparkEnvironment() {
  const prefix = condaEnvironment("spark", ["python=3.13", "pyspark=4.1", "openjdk=17", "pyarrow", "arpack"]);
  return {
    ...env,
    PATH: join(prefix, "bin") + delimiter + env.PATH,
    JAVA_HOME: join(prefix, "lib/jvm"),
    LD_LIBRARY_PATH: join(prefix, "lib"),
    SPARK_HOME: undefined,
    SPARK_LOCAL_IP: "127.0.0.1",
    SPARK_SCALA_VERSION: "2.13",
    LATENT_BENCH_JOB: scratch,
  };
}

/** Raises the peak of each kind of the job's processes, in MiB. */
function notePeaks(peaks) {
  for (const pid of readdirSync("/proc").filter(Number)) {
    try {
      const [variables, command, status] = ["environ", "cmdline", "status"].map((name) =>
        readFileSync(`/proc/${pid}/${name}`, "latin1"),
      );
      if (!variables.includes(`LATENT_BENCH_JOB=${scratch}\0`)) continue;
      const kind = Object.keys(KINDS).find((name) => command.includes(KINDS[name])) ?? "any other";
      peaks[kind] = Math.max(peaks[kind] ?? 0, /VmHWM:\s*(\d+)/.exec(status)[1] / 1024);
    } catch {
      // It has ended.
    }
  }
}

async function fit(corpus) {
  const [out, peaks, options] = [join(scratch, "fitted"), {}, { env: sparkEnvironment() }];
  const [start, timer] = [performance.now(), setInterval(() => notePeaks(peaks), 500)];
  const args = [
    bin,
    "spark",
    corpus,
    "--master",
    MASTER,
    "--out",
    out,
    "-k",
    K,
    "--json",
    "--conf",
    "spark.ui.enabled=false",
  ];
  const { stdout } = await promisify(execFile)(process.execPath, args, options).finally(() =>
    clearInterval(timer),
  );
  const [report, seconds] = [JSON.parse(stdout), (performance.now() - start) / 1000];
  rmSync(out, { recursive: true });
  printRow(
    `latent spark, ${report.documents} documents`,
    duration(seconds),
    `${report.entries} × ${report.terms} terms`,
  );
  printRow(
    "  its solver",
    duration(report.solveSeconds),
    `${report.rounds} rounds of ${duration(report.roundSeconds / report.rounds)}`,
  );
  return { ...report, peaks };
}

export async function mllib({ corpus, db }) {
  const ours = await fit(corpus);
  const [script, result] = [fileURLToPath(new URL("mllib.py", import.meta.url)), join(scratch, "mllib.json")];
  const settings = ["--master", MASTER, "--driver-memory", "2g", "--conf", "spark.ui.enabled=false"];
  execFileSync("spark-submit", [...settings, script, exported("matrix", db), String(K), result], {
    env: sparkEnvironment(),
    stdio: "ignore",
  });
  const theirs = JSON.parse(readFileSync(result, "utf8"));
  compare("The SVD on Spark", ours.solveSeconds, "MLlib", theirs.seconds);
  printRow("  MLlib's libraries", theirs.libraries.join(", "));
  const { singularValues } = latent("info", "--db", db);
  const error = (values) =>
    Math.max(...values.map((value, j) => Math.abs(value / singularValues[j] - 1))).toExponential(1);
  printRow(
    "  worst difference in σ from an index",
    error(ours.singularValues),
    `MLlib ${error(theirs.values)}`,
  );
}

export async function cluster() {
  console.log();
  const { peaks } = await fit(generate(join(scratch, "cluster.jsonl"), LARGE));
  for (const [kind, peak] of Object.entries(peaks)) printRow(`  peak of ${kind}`, `${Math.round(peak)} MiB`);
}
