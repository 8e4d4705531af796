// npm run bench -- CORPUS.jsonl[.gz]... [--runs 3] [--only svd,index,search,related,sync,growth]
// Times Latent beside its peers in one run. docs/performance.md gives the method.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";
import { performance } from "node:perf_hooks";
import { parseArgs } from "node:util";
import { LatentIndex } from "../../dist/index.js";
import {
  compare,
  duration,
  interleaved,
  latent,
  measure,
  measureLatent,
  median,
  peer,
  peersScript,
  printRow,
  python,
  removeIndex,
  scratch,
} from "./tools.mjs";

const K = 256;
/** Past this, comparing all pairs takes the peer many minutes. */
const RELATED_DOCUMENTS = 50_000;
const FOLDER_FILES = 10_000;
const NAMED_FILES = 25_000;

const { values: flags, positionals: corpora } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    only: { type: "string", default: "svd,index,search,related,sync,growth" },
  },
});
const runs = Number(flags.runs);
const db = join(scratch, "bench.db");
const seconds = (results) => median(results.map((result) => result.seconds));

function svd() {
  const matrix = join(scratch, "matrix.mtx");
  const { rows, columns } = latent("export", "matrix", "--out", matrix, "--db", db);
  const solve = (...more) => latent("svd", matrix, "-k", K, ...more);
  const [threaded, alone] = interleaved(
    runs,
    () => solve(),
    () => solve("--threads", 1),
  );
  const { arpack, propack } = peer("svd", matrix, K, rows > RELATED_DOCUMENTS ? 1 : runs);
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

function index(corpus) {
  const build = () => {
    removeIndex(db);
    return measureLatent("index", corpus, "-k", K, "--db", db);
  };
  const [ours, theirs] = interleaved(runs, build, () =>
    measure(python(), peersScript, "index", corpus, K, join(scratch, "model.pickle")),
  );
  const peak = (results) => median(results.map((result) => result.mebibytes));
  compare("Text to saved index", seconds(ours), "scikit-learn", seconds(theirs));
  compare("  peak memory", peak(ours), "scikit-learn", peak(theirs), (size) => `${Math.round(size)} MiB`);
}

/** Documents spread evenly over the index. */
function sample(open, count) {
  const { assignments } = open.topics({ count: 2, assign: true });
  return Array.from({ length: Math.min(count, assignments.length) }, (_, i) =>
    open.show(assignments[Math.floor((i * assignments.length) / count)].id),
  );
}

function vectorsFile() {
  return latent("export", "documents", "--out", join(scratch, "vectors.npy"), "--db", db).files[0];
}

async function search() {
  const open = await LatentIndex.open(db);
  // Eight words from the middle of a document.
  const queries = sample(open, 220).map(
    ({ text }) => (text.match(/\p{L}+/gu) ?? []).slice(-40).slice(0, 8).join(" ") || "the",
  );
  const [ours, bare] = interleaved(
    21,
    (run) => measureLatent("search", queries[run * 10], "--db", db),
    () => measure(process.execPath, "-e", "0"),
  );
  printRow(
    "One search, whole process",
    duration(seconds(ours)),
    `node -e 0 ${duration(seconds(bare))}`,
    `ours/peer ${(seconds(ours) / seconds(bare)).toFixed(2)}`,
  );
  const times = queries.map((query) => {
    const start = performance.now();
    open.search(query);
    return (performance.now() - start) / 1000;
  });
  open.close();
  compare("A search in an open index", median(times.slice(20)), "NumPy scan", peer("scan", vectorsFile()));
}

function related() {
  if (latent("info", "--db", db).documents > RELATED_DOCUMENTS) return;
  const [ours] = interleaved(runs, () => measureLatent("related", "--json", "--db", db));
  compare("related, whole process", seconds(ours), "NumPy", peer("related", vectorsFile(), runs));
}

async function sync() {
  const open = await LatentIndex.open(db);
  const documents = sample(open, FOLDER_FILES);
  open.close();
  const [folder, folderDb] = [join(scratch, "notes"), join(scratch, "notes.db")];
  const fileOf = (i) => join(folder, String(i % 100), `${i}.md`);
  for (let i = 0; i < 100; i++) mkdirSync(join(folder, String(i)), { recursive: true });
  documents.forEach(({ text }, i) => writeFileSync(fileOf(i), text));
  const run = () => measureLatent("index", folder, "--db", folderDb);
  const [full, one, removal] = interleaved(
    runs,
    () => (removeIndex(folderDb), run()),
    (round) => (writeFileSync(fileOf(round), `${documents[round].text}\n\nOne more paragraph.`), run()),
    (round) => measureLatent("remove", fileOf(round), "--db", folderDb),
  );
  compare(`One change in ${documents.length} files`, seconds(one), "full build", seconds(full));
  compare("  one removal", seconds(removal), "one change", seconds(one));
}

/** Work that must grow in proportion: each is timed at a size and at ten times that size. */
async function growth() {
  const report = (work, size, time) => {
    const [small, large] = interleaved(
      runs,
      () => time(size / 10),
      () => time(size),
    ).map(seconds);
    printRow(
      `${size} ${work}`,
      duration(large),
      `${size / 10} in ${duration(small)}`,
      `${(large / small).toFixed(1)} times`,
    );
  };
  const open = await LatentIndex.open(db);
  const documents = sample(open, NAMED_FILES);
  // Few words, so that most hits hold none of them, and are explained by their meaning.
  const query = open
    .topics({ count: 2, terms: 2 })
    .topics[1].terms.map(({ term }) => term)
    .join(" ");
  report("hits", 10_000, (limit) => {
    const start = performance.now();
    open.search(query, { limit });
    return { seconds: (performance.now() - start) / 1000 };
  });
  open.close();

  const folder = join(scratch, "named");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const files = Array.from({ length: NAMED_FILES }, (_, i) => join(folder, `${i}.txt`));
  files.forEach((file, i) => writeFileSync(file, documents[i % documents.length].text));
  const index = (count) =>
    measureLatent("index", ...files.slice(0, count), "--db", join(folder, `${count}.db`));
  for (const count of [NAMED_FILES / 10, NAMED_FILES]) index(count);
  report("named files, unchanged", NAMED_FILES, index);
}

if (corpora.length === 0) throw new Error("Name a corpus: npm run bench -- CORPUS.jsonl.gz");
console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, k = ${K}, medians of ${runs} runs`,
);
for (const corpus of corpora) {
  console.log(`\n${basename(corpus)}`);
  removeIndex(db);
  latent("index", corpus, "-k", K, "--db", db);
  for (const name of flags.only.split(",")) await { svd, index, search, related, sync, growth }[name](corpus);
}
