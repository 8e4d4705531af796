// npm run quality -- DATA [PART...]
// Measures ranking, looking things up, topics and document similarity with the default settings. docs/quality.md gives DATA's layout.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import Papa from "papaparse";
import { compare, LatentIndex, readJudgements, readQueries } from "../dist/index.js";
import { uniformStream } from "../dist/linalg/matrix/random.js";
import { QueryVector } from "../dist/corpus/scoring/query-vector.js";
import { analyserFor } from "../dist/text/natural.js";
import { eachQuestionSet, judgeQuestionSet } from "./questions.mjs";

const [data, ...wanted] = process.argv.slice(2);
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
    const { hybrid, semantic, keyword } = await index.evaluate(
      await readQueries(file("queries.jsonl")),
      await readJudgements(file("qrels.tsv")),
    );
    rows.push([hybrid, semantic, keyword].flatMap(({ ndcg10, map }) => [ndcg10, map]));
    print(name, ...rows.at(-1));
    index.close();
  }
  print("mean", ...rows[0].map((_, j) => mean(rows.map((row) => row[j]))));
}

async function questions() {
  print("\nQuestions: MRR@10", "hybrid", "keyword", "FTS5", "strong", "silent");
  const sets = [];
  const share = (flags) => (flags.length > 0 ? mean(flags.map(Number)) : "");
  await eachQuestionSet(join(data, "questions"), (set) => {
    const { hybrid, keyword, fts5, strong, silent } = sets[sets.push(judgeQuestionSet(set)) - 1];
    print(set.name, hybrid, keyword, fts5, share(strong), share(silent));
  });
  const english = sets.filter(({ isEnglish }) => isEnglish);
  const meanOf = (figureOf) => mean(english.map(figureOf).filter((figure) => figure !== ""));
  print(
    "mean of the English sets",
    ...["hybrid", "keyword", "fts5"].map((name) => meanOf((set) => set[name])),
    ...["strong", "silent"].map((name) => meanOf((set) => share(set[name]))),
  );
  print(
    "FTS5 is ahead by over .01 on",
    String(sets.filter(({ hybrid, fts5 }) => fts5 > hybrid + 0.01).length),
  );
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

const shuffled = (items, random) =>
  items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);

/** The coverage and the coherence of each topic, counted from the text and not by the library. */
async function judgeLabels(index, documents) {
  const [analyser, known] = [analyserFor({ language: "en", stopWords: [] }), new Map()];
  const stemsOf = (text) => new Set(analyser.tokens(text, known).map(({ term }) => term));
  const held = documents.map(({ title, text }) => stemsOf(`${title}\n${text}`));
  const { topics, assignments } = await index.topics({ assign: true });
  return topics.map(({ id, terms }) => {
    const stems = [...stemsOf(terms.map(({ term }) => term).join(" "))];
    const own = held.filter((_, i) => assignments[i].topic === id);
    const coverage = mean(own.map((words) => Number(stems.slice(0, 5).some((stem) => words.has(stem)))));
    return { coverage, npmi: coherence(stems.slice(0, 10), held) };
  });
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** The share of a document's 10 nearest in the latent space that are among its 30 nearest on the map, for 1,000 of them. */
async function neighboursKept(index, documents) {
  const { points } = await index.map();
  // On a page of its own, the title leaves the boilerplate at the text's start where the index found it.
  const vectors = new Map(
    documents.map(({ id, title, text }) => [
      id,
      Float32Array.from(index.project(`${title}\f${text}`).vector),
    ]),
  );
  const nearest = (count, gap) =>
    points
      .map((other) => [gap(other), other])
      .sort((a, b) => a[0] - b[0])
      .slice(0, count)
      .map(([, other]) => other);
  return mean(
    points.slice(0, 1000).map((point) => {
      const probe = new QueryVector(vectors.get(point.id));
      const inPlane = nearest(30, (other) => (other === point ? Infinity : distance(point, other)));
      const inSpace = nearest(10, (other) =>
        other === point ? Infinity : -probe.similarity(vectors.get(other.id)),
      );
      return inSpace.filter((other) => inPlane.includes(other)).length / 10;
    }),
  );
}

/** The accuracy on the other documents, from five labelled ones of each class. The mean of five draws. */
async function fewLabels(index, documents) {
  const labels = new Map(documents.map(({ id, metadata }) => [id, metadata.label]));
  const drawn = [1, 2, 3, 4, 5].map((seed) => {
    const order = shuffled(documents, uniformStream(seed));
    return new Set(
      [...new Set(labels.values())].flatMap((label) =>
        order.filter(({ id }) => labels.get(id) === label).slice(0, 5),
      ),
    );
  });
  await index.add(
    documents.map((document) => ({
      ...document,
      metadata: Object.fromEntries(
        drawn.map((known, i) => [`draw${i}`, known.has(document) ? labels.get(document.id) : null]),
      ),
    })),
  );
  const accuracies = [];
  for (const i of drawn.keys())
    accuracies.push(
      mean(
        (await index.classify(`draw${i}`)).predictions.map(({ id, label }) =>
          Number(label === labels.get(id)),
        ),
      ),
    );
  index.close();
  return mean(accuracies);
}

async function topics() {
  print("\nTopics", "topics", "coverage", "worst", "NPMI", "NMI", "map", "classify");
  for (const name of readdirSync(join(data, "topics"))) {
    const index = await indexOf(join(data, "topics", name));
    const documents = (await index.topics({ assign: true })).assignments.map(({ id }) => index.show(id));
    const labels = documents.map(({ metadata }) => metadata.label);
    const { assignments } = await index.topics({ count: new Set(labels).size, assign: true });
    const judged = await judgeLabels(index, documents);
    const coverages = judged.map(({ coverage }) => coverage);
    const nmi = normalisedMutualInformation(
      labels,
      assignments.map(({ topic }) => topic),
    );
    const figures = [mean(coverages), Math.min(...coverages), mean(judged.map(({ npmi }) => npmi)), nmi];
    print(
      name,
      String(judged.length),
      ...figures,
      await neighboursKept(index, documents),
      await fewLabels(await LatentIndex.open(":memory:"), documents),
    );
    index.close();
  }
}

/** 2,000 documents of 80 words, drawn from 3,000 by Zipf's law. Their topics must not look like clusters. */
async function randomWords() {
  const random = uniformStream(1);
  const spell = (number) => `w${[...String(number)].map((digit) => "bcdfghklmn"[digit]).join("")}`;
  const text = () => Array.from({ length: 80 }, () => spell(Math.floor(3000 ** random()))).join(" ");
  const index = await LatentIndex.open(":memory:");
  await index.add(
    Array.from({ length: 2000 }, (_, i) => ({ id: String(i), text: text() })),
    { language: "en" },
  );
  const { points } = await index.map();
  const clouds = [...new Set(points.map(({ topic }) => topic))].map((topic) =>
    points.filter((point) => point.topic === topic),
  );
  const silhouettes = points.map((point) => {
    const gaps = clouds.map(
      (cloud) =>
        sum(cloud.map((other) => distance(point, other))) /
        Math.max(1, cloud.length - Number(cloud[0].topic === point.topic)),
    );
    const [own] = gaps.splice(
      clouds.findIndex(([{ topic }]) => topic === point.topic),
      1,
    );
    return (Math.min(...gaps) - own) / Math.max(own, Math.min(...gaps));
  });
  print("\nMap of random words", "silhouette");
  print("", mean(silhouettes));
  index.close();
}

/** The average precision of `similar` with `unlike`, from 5 included and 15 excluded papers. The mean of 20 draws. */
async function screening() {
  print("\nScreening", "AP");
  const figures = [];
  for (const name of readdirSync(join(data, "screening"))) {
    const index = await indexOf(join(data, "screening", name));
    const all = Object.keys((await index.related({ limit: 1 })).related);
    const included = new Set(
      all.filter((id) =>
        Object.entries(index.show(id).metadata).some(
          ([field, value]) => /included$/.test(field) && value === "1",
        ),
      ),
    );
    const precisions = Array.from({ length: 20 }, (_, seed) => {
      const order = shuffled(all, uniformStream(seed + 1));
      const [like, unlike] = [
        order.filter((id) => included.has(id)).slice(0, 5),
        order.filter((id) => !included.has(id)).slice(0, 15),
      ];
      const ranks = index
        .similar(like, { unlike, limit: all.length })
        .hits.flatMap(({ id }, i) => (included.has(id) ? i + 1 : []));
      return sum(ranks.map((rank, found) => (found + 1) / rank)) / (included.size - like.length);
    });
    print(name, figures[figures.push(mean(precisions)) - 1]);
    index.close();
  }
  print("mean", mean(figures));
}

function pearson(...lists) {
  const [a, b] = lists.map((values) => values.map((value) => value - mean(values)));
  return sum(a.map((value, i) => value * b[i])) / (Math.hypot(...a) * Math.hypot(...b));
}

async function similarity() {
  const [background, documents, ratings] = ["background.jsonl", "docs.jsonl", "pairs.tsv"].map((name) =>
    join(data, "lee", name),
  );
  const pairs = readFileSync(ratings, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));
  const correlation = async (index) => {
    const { related } = await index.related({ limit: index.info().documents });
    const ours = pairs.map(([a, b]) => related[a].find(({ id }) => id === b)?.score ?? 0);
    return pearson(
      ours,
      pairs.map(([, , rating]) => Number(rating)),
    );
  };
  const [folder, borrower] = [mkdtempSync(join(tmpdir(), "latent-quality-")), await indexOf(documents)];
  print("\nSimilarity", "Pearson r");
  print("lee, all 350", await correlation(await indexOf(background, documents)));
  print("lee, the 50 alone", await correlation(borrower));
  await (await indexOf(background)).exportModel(join(folder, "model.db"));
  await borrower.add([], { model: join(folder, "model.db") });
  print("lee, in a model of the 300", await correlation(borrower));
  rmSync(folder, { recursive: true });
}

/** The share of old documents that keep their topic after a third more text and a refit, and the NMI of the new ones. */
async function keptTopics() {
  print("\nKept topics", "topics", "unmoved", "NMI", "fresh NMI");
  const files = readdirSync(join(data, "topics")).map((name) => join(data, "topics", name));
  for (const file of [...files, ...labelledQuestions()]) {
    const source = await indexOf(file);
    const all = shuffled(source.list({ limit: source.info().documents }).documents, uniformStream(1)).map(
      ({ id }) => source.show(id),
    );
    const [old, later] = [all.slice(0, 0.75 * all.length), all.slice(0.75 * all.length)];
    const index = await LatentIndex.open(":memory:");
    const assigned = async () =>
      new Map((await index.topics({ assign: true })).assignments.map(({ id, topic }) => [id, topic]));
    const nmi = (topicOf) =>
      normalisedMutualInformation(
        later.map(({ metadata }) => metadata.label),
        later.map(({ id }) => topicOf.get(id)),
      );
    await index.add(old);
    const { length: count } = (await index.editTopics({ keep: true })).topics;
    const before = await assigned();
    await index.add(later);
    await index.refit();
    const after = await assigned();
    await index.editTopics({ forget: true, keep: true, count });
    print(
      basename(file),
      String(count),
      mean(old.map(({ id }) => Number(before.get(id) === after.get(id)))),
      nmi(after),
      nmi(await assigned()),
    );
    await Promise.all([source.close(), index.close()]);
  }
}

function labelledQuestions() {
  return readdirSync(join(data, "questions"))
    .map((name) => join(data, "questions", name, "labelled.jsonl"))
    .filter(existsSync);
}

/** Equal values share the mean of their ranks. */
function ranksOf(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2);
}

async function comparing() {
  const rows = (name) =>
    Papa.parse(readFileSync(join(data, name), "utf8"), { header: true, skipEmptyLines: true }).data;
  const lee = await indexOf(...["background.jsonl", "docs.jsonl"].map((name) => join(data, "lee", name)));
  const sets = [
    ["sentences: Spearman", compare, rows("pairs/sentences.csv"), ranksOf],
    ...[
      ["lee: Pearson", compare],
      ["lee, with all 350 indexed", (pairs) => lee.compare(pairs)],
    ].map((set) => [
      ...set,
      rows("lee/pairs.tsv").map(({ a, b, similarity }) => ({
        a: lee.show(a).text,
        b: lee.show(b).text,
        rating: similarity,
      })),
      (values) => values,
    ]),
  ];
  print("\nComparing", "similarity", "cosine");
  for (const [name, run, rated, scale] of sets) {
    const { pairs } = await run({ pairs: rated.map(({ a, b }) => [a, b]) });
    const ratings = scale(rated.map(({ rating }) => Number(rating)));
    print(
      name,
      ...["similarity", "cosine"].map((measure) =>
        pearson(scale(pairs.map((pair) => pair[measure] ?? 0)), ratings),
      ),
    );
  }
  const answers = await LatentIndex.open(":memory:");
  await answers.sync(join(data, "pairs/graded-answers.csv"), { text: ["answer"] });
  const { predictions, rmse, baseline } = await answers.score("grade");
  const errors = predictions.map(({ id, value }) => (value - answers.show(id).metadata.true_grade) ** 2);
  print("\nGrades: RMSE", "predicted", "reported", "baseline");
  print("graded-answers.csv", Math.sqrt(mean(errors)), rmse, baseline);
}

const PARTS = {
  retrieval,
  questions,
  lookups,
  topics,
  keptTopics,
  randomWords,
  screening,
  similarity,
  comparing,
};
for (const [name, run] of Object.entries(PARTS))
  if (wanted.length === 0 || wanted.includes(name)) await run();
