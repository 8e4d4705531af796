// The solver, and the whole way from text to a saved index.
import { statSync } from "node:fs";
import { join } from "node:path";
import {
  buildIndex,
  compare,
  interleaved,
  K,
  latent,
  measure,
  median,
  peer,
  peersScript,
  printRow,
  python,
  scratch,
  seconds,
  textOf,
} from "./tools.mjs";

export function svd({ db, runs }) {
  const matrix = join(scratch, "matrix.mtx");
  const { rows, columns } = latent("export", "matrix", "--out", matrix, "--db", db);
  const solve = (...more) => latent("svd", matrix, "-k", K, ...more);
  const [threaded, alone] = interleaved(
    runs,
    () => solve(),
    () => solve("--threads", 1),
  );
  const { arpack, propack } = peer("svd", matrix, K, runs);
  const [ours, single] = [threaded, alone].map((results) =>
    median(results.map((result) => result.solveSeconds)),
  );
  const error = (values) =>
    Math.max(...values.map((value, j) => Math.abs(value / propack.values[j] - 1))).toExponential(1);
  compare(`SVD of ${rows} × ${columns}`, ours, "ARPACK", arpack.seconds);
  compare("", ours, "PROPACK", propack.seconds);
  compare("", ours, "one thread", single);
  printRow(
    "  worst error in σ, against PROPACK",
    error(threaded[0].singularValues),
    `ARPACK ${error(arpack.values)}`,
  );
  printRow("  worst residual", Math.max(...threaded[0].residuals).toExponential(1));
}

export function index({ corpus, db, runs }) {
  const model = (algorithm) => join(scratch, `${algorithm}.pickle`);
  const fit = (algorithm) => () =>
    measure(python(), peersScript, "index", corpus, K, algorithm, model(algorithm));
  const [ours, theirs] = interleaved(runs, () => buildIndex(corpus, db), fit("randomized"));
  const peak = (results) => median(results.map((result) => result.mebibytes));
  compare("Text to saved index", seconds(ours), "scikit-learn", seconds(theirs));
  compare("  peak memory", peak(ours), "scikit-learn", peak(theirs), (size) => `${Math.round(size)} MiB`);
  compare("  with scikit-learn's exact solver", seconds(ours), "scikit-learn", fit("arpack")().seconds);
  const { error, terms } = peer("difference", model("randomized"), model("arpack"));
  printRow("  worst error in σ of its default", "", error.toExponential(1));
  printRow("  terms; it does not stem", latent("info", "--db", db).terms, `scikit-learn ${terms}`);
  const [file, text] = [statSync(db).size, textOf(corpus).length];
  const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
  printRow(
    "The index's file",
    megabytes(file),
    `the corpus ${megabytes(text)}`,
    `${(file / text).toFixed(2)} times`,
  );
}
