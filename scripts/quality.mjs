// npm run quality -- DATA
// Measures ranking, looking things up, topics and document similarity with the default settings. docs/quality.md gives DATA's layout.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LatentIndex, readJudgements, readQueries } from "../dist/index.js";
import { analyserFor } from "../dist/text/stemmers.js";

const data = process.argv[2];
if (!data) throw new Error("Name the data folder: npm run quality -- DATA");
const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const print = (name, ...cells) =>
  console.log(name.padEnd(28) + cells.map((cell) => (cell.toFixed?.(3) ?? cell).padStart(10)).join(""));

async function indexOf(...files) {
  const index = await LatentIndex.open(":memory:");
  await index.sync(files);
  return index;
}

async function retrieval() {
  print("Retrieval", "hybrid", "", "semantic", "", "keyword");
  print("", ...Array(3).fill(["nDCG@10", "MAP"]).flat());
  const rows = [];
  for (const name of readdirSync(join(data, "retrieval"))) {
    const file = (leaf) => join(data, "retrieval", name, leaf);
    const index = await indexOf(file("corpus.jsonl"));
    const { hybrid, semantic, keyword } = index.evaluate(
      await readQueries(file("queries.jsonl")),
      await readJudgements(file("qrels.tsv")),
    );
    rows.push([hybrid, semantic, keyword].flatMap(({ ndcg10, map }) => [ndcg10, map]));
    print(name, ...rows.at(-1));
    index.close();
  }
  print("mean", ...rows[0].map((_, j) => mean(rows.map((row) => row[j]))));
}

const LOOKUPS = { index: {}, title: {}, typo: {}, prefix: { typing: true } };

async function lookups() {
  print("\nManuals: MRR@10", "entries", "titles", "misspelt", "typing");
  for (const archive of readdirSync(join(data, "manuals"))) {
    const scratch = mkdtempSync(join(tmpdir(), "latent-"));
    execFileSync("tar", ["-xf", join(data, "manuals", archive), "-C", scratch]);
    const [name] = readdirSync(scratch);
    const file = (leaf) => join(scratch, name, leaf);
    const index = await LatentIndex.open(file("latent.db"));
    await index.sync(file("pages"));
    const judgements = await readJudgements(file("qrels.tsv"));
    const figures = [];
    for (const [kind, options] of Object.entries(LOOKUPS)) {
      const ranks = (await readQueries(file(`${kind}.jsonl`))).map(
        ({ id, text }) =>
          1 + index.rank(text, options).findIndex((hit) => judgements.get(id).get(hit.id) > 0),
      );
      figures.push(mean(ranks.map((rank) => rank && 1 / rank)));
    }
    print(name, ...figures);
    index.close();
    rmSync(scratch, { recursive: true });
  }
}

function entropy(labels) {
  const counts = new Map();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return -sum([...counts.values()].map((count) => (count / labels.length) * Math.log(count / labels.length)));
}

/** Mutual information over the arithmetic mean of the two entropies. */
function normalisedMutualInformation(a, b) {
  return (
    (2 * (entropy(a) + entropy(b) - entropy(a.map((label, i) => `${label} ${b[i]}`)))) /
    (entropy(a) + entropy(b))
  );
}

/** The mean normalised pointwise mutual information of a topic's pairs of terms, by shared documents. */
function coherence(stems, documents) {
  const share = (...wanted) =>
    documents.filter((held) => wanted.every((stem) => held.has(stem))).length / documents.length;
  const pairs = stems.flatMap((a, i) => stems.slice(0, i).map((b) => [a, b]));
  return mean(
    pairs.map(([a, b]) =>
      share(a, b) === 0 ? -1 : Math.log(share(a, b) / (share(a) * share(b))) / -Math.log(share(a, b)),
    ),
  );
}

async function topics() {
  print("\nTopics", "topics", "NMI", "NPMI");
  const analyser = analyserFor({ language: "en", stopWords: [] });
  const known = new Map();
  for (const name of readdirSync(join(data, "topics"))) {
    const index = await indexOf(join(data, "topics", name));
    const documents = index.topics({ count: 2, assign: true }).assignments.map(({ id }) => index.show(id));
    const labels = documents.map(({ metadata }) => metadata.label);
    const count = new Set(labels).size;
    const result = index.topics({ count, assign: true });
    const held = documents.map(
      ({ title, text }) => new Set(analyser.tokens(`${title}\n${text}`, known).map(({ term }) => term)),
    );
    const npmi = mean(
      result.topics.map(({ terms }) =>
        coherence(
          terms.map(({ term }) => analyser.term(term)),
          held,
        ),
      ),
    );
    print(
      name,
      String(count),
      normalisedMutualInformation(
        labels,
        result.assignments.map(({ topic }) => topic),
      ),
      npmi,
    );
    index.close();
  }
}

async function similarity() {
  const index = await indexOf(join(data, "lee", "background.jsonl"), join(data, "lee", "docs.jsonl"));
  const { related } = index.related({ limit: index.info().documents });
  const pairs = readFileSync(join(data, "lee", "pairs.tsv"), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));
  const centred = (values) => values.map((value) => value - mean(values));
  const ours = centred(pairs.map(([a, b]) => related[a].find(({ id }) => id === b)?.score ?? 0));
  const theirs = centred(pairs.map(([, , rating]) => Number(rating)));
  print("\nSimilarity", "Pearson r");
  print(
    "lee",
    sum(ours.map((value, i) => value * theirs[i])) / (Math.hypot(...ours) * Math.hypot(...theirs)),
  );
}

await retrieval();
await lookups();
await topics();
await similarity();
