// The solver, and the whole way from text to a saved index.
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  buildIndex,
  compare,
  compareWithPeer,
  interleaved,
  K,
  latent,
  linesOf,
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
  compareWithPeer(
    `SVD of the ${rows} × ${columns} matrix`,
    ours,
    "SciPy",
    Math.min(arpack.seconds, propack.seconds),
  );
  compare("", ours, "ARPACK", arpack.seconds);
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
  compareWithPeer("Text to saved index", seconds(ours), "scikit-learn", seconds(theirs));
  compare("  peak memory", peak(ours), "scikit-learn", peak(theirs), (size) => `${Math.round(size)} MiB`);
  const { mainShare } = buildIndex(corpus, db, "--threads", 4);
  if (mainShare) printRow("  main thread's CPU time, on four threads", `${Math.round(100 * mainShare)}%`);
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

const SMALL_SAMPLE = 300;
const MOST_FILES = 20_000;
const quoted = (cell) => `"${cell.replaceAll('"', '""').replaceAll("\0", "")}"`;
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function writeFolder(folder, extension, documents, contentOf) {
  documents.forEach((document, i) => {
    mkdirSync(join(folder, String(i % 100)), { recursive: true });
    writeFileSync(join(folder, String(i % 100), `${i}.${extension}`), contentOf(document));
  });
}

const WRITERS = {
  "a.jsonl": (path, documents) => writeFileSync(path, documents.map((one) => JSON.stringify(one)).join("\n")),
  "a.csv": (path, documents) =>
    writeFileSync(
      path,
      ["id,title,text", ...documents.map((one) => Object.values(one).map(quoted))].join("\n"),
    ),
  markdown: (path, documents) =>
    writeFolder(path, "md", documents, ({ title, text }) => `# ${title}\n\n${text}`),
  html: (path, documents) =>
    writeFolder(
      path,
      "html",
      documents,
      ({ title, text }) => `<title>${escaped(title)}</title><p>${escaped(text).replaceAll("\n\n", "<p>")}`,
    ),
};

/** The same documents in each kind of source, against JSON Lines. */
export function formats({ corpus, runs }) {
  const all = linesOf(corpus).map((line, i) => {
    const { title = "", text } = JSON.parse(line);
    return { id: `d${i}`, title, text };
  });
  const [folder, db] = [join(scratch, "formats"), join(scratch, "formats.db")];
  for (const size of [SMALL_SAMPLE, MOST_FILES]) {
    const documents = all.filter((_, i) => i % Math.ceil(all.length / size) === 0);
    mkdirSync(folder);
    for (const [name, write] of Object.entries(WRITERS)) write(join(folder, name), documents);
    const builds = Object.keys(WRITERS).map((name) => () => buildIndex(join(folder, name), db));
    const [lines, ...others] = interleaved(runs, ...builds).map(seconds);
    ["CSV", "Markdown files", "HTML files"].forEach((name, i) =>
      compare(`${documents.length} documents as ${name}`, others[i], "JSON Lines", lines),
    );
    rmSync(folder, { recursive: true });
  }
}
