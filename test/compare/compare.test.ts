import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compare } from "../../src/index.js";
import { splitSentences } from "../../src/text/sentences.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import {
  indexOf,
  jsonLines,
  NINE,
  ON_THIS_THREAD,
  PLAIN_COUNTS,
  subjectDocuments,
} from "../support/corpora.js";

const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);
const cosineOf = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
const open = (documents, options = {}) => indexOf(documents, options, ":memory:", ON_THIS_THREAD);

describe("the cosine", () => {
  async function exported(index, what) {
    const path = join(scratch(), "vectors.jsonl");
    await index.export(what, path);
    const lines = readFileSync(path, "utf8").trim().split("\n");
    return Object.fromEntries(lines.map((line) => Object.values(JSON.parse(line))));
  }

  test.each([
    ["terms", false],
    ["documents", true],
  ])("of %s is that of their exported vectors, with its sign", async (what, ids) => {
    const index = await open(NINE, { ...PLAIN_COUNTS, dimensions: 2 });
    const vectors = await exported(index, what);
    const names = Object.keys(vectors);
    const { pairs } = await index.compare(names, { matrix: true, ids });
    expect([pairs.length, pairs.some(({ cosine }) => cosine < -0.1)]).toEqual([
      (names.length * (names.length - 1)) / 2,
      true,
    ]);
    for (const { a, b, cosine } of pairs) expect(cosine).toBeCloseTo(cosineOf(vectors[a], vectors[b]), 4);
  });

  test("of texts is that of their projections, and null without a word of the model", async () => {
    const index = await open(subjectDocuments(60));
    const texts = ["Ships and sailors, ships!", "harbour", "bread with butter", "zebra crossing", ""];
    const [first, ...others] = texts.map((text) => index.project(text).vector);
    const { pairs, warnings } = await index.compare(texts);
    expect(pairs.map(({ cosine }) => cosine)).toEqual([
      ...others.slice(0, 2).map((other) => expect.closeTo(cosineOf(first, other), 5)),
      null,
      null,
    ]);
    expect(warnings).toEqual([expect.stringContaining("2 of the 4 pairs")]);
  });

  test("is what `terms` gives, which lists negative scores if it is asked to", async () => {
    const index = await open(NINE, { ...PLAIN_COUNTS, dimensions: 2 });
    const { terms } = index.terms("human", { minScore: -1, limit: 20 });
    const { pairs } = await index.compare(["human", ...terms.map(({ term }) => term)]);
    expect(terms.map(({ cosine }) => cosine)).toEqual(pairs.map(({ cosine }) => expect.closeTo(cosine, 5)));
    expect([terms.length, index.terms("human", { limit: 20 }).terms.length]).toEqual([11, 8]);
    const all = { minScore: -1, limit: 20 };
    expect([index.similar("m1", all).hits.length, (await index.related(all)).related.m1.length]).toEqual([
      8, 8,
    ]);
  });
});

describe("the similarity", () => {
  test("needs no index, and knows a paraphrase from a text that only shares its frame", async () => {
    const texts = [
      "The doctor bought a car.",
      "The physician purchased an automobile.",
      "The cloud hid a mountain.",
      "qzx",
      "the doctor BOUGHT a car",
    ];
    const { pairs, space } = await compare(texts);
    const [paraphrase, frame, nothing, copy] = pairs.map(({ similarity }) => similarity);
    expect([space, nothing, copy, pairs[2].cosine]).toEqual(["english", 0, 1, null]);
    expect(paraphrase).toBeGreaterThan(0.5);
    expect(frame).toBeLessThan(0.2);
  });

  test("is symmetric, lies from 0 to 1, and does not depend on the other pairs", async () => {
    const index = await open(subjectDocuments(60));
    const texts = subjectDocuments(2600, 2).map(({ text }) => text);
    const pairs = texts.slice(1).map((text, i) => [texts[i], text]);
    const scores = async (given) =>
      (await index.compare({ pairs: given })).pairs.map(({ similarity }) => similarity);
    const all = await scores(pairs);
    expect(all.every((score) => score >= 0 && score <= 1)).toBe(true);
    expect(await scores(pairs.slice(2030, 2060).map(([a, b]) => [b, a]))).toEqual(
      all.slice(2030, 2060).map((score) => expect.closeTo(score, 5)),
    );
    const { pairs: matrix } = await index.compare(texts.slice(0, 40), { matrix: true });
    expect([matrix[0].similarity, matrix[39].similarity]).toEqual(all.slice(0, 2));
  });

  test("learns from a corpus in a language without word vectors", async () => {
    const index = await open(subjectDocuments(90), { language: "none", dimensions: 4 });
    const { pairs } = await index.compare(["ship mast", "anchor tide", "flour yeast"]);
    expect(pairs[0].similarity).toBeGreaterThan(pairs[1].similarity + 0.1);
  });
});

test.each([
  [
    "One is here. Two is\nwrapped by Dr. Smith! Is J. Doe third?",
    ["One is here.", "Two is wrapped by Dr. Smith!", "Is J. Doe third?"],
  ],
  [
    'Heading\n\n"It costs 3.50," she said. "Go."\r\n\r\nfirst\nsecond',
    ["Heading", '"It costs 3.50," she said.', '"Go."', "first", "second"],
  ],
  [
    "Das gilt z. B. ab dem 3. Mai 2020. Es kostet 3.50. Gut.",
    ["Das gilt z. B. ab dem 3. Mai 2020.", "Es kostet 3.50.", "Gut."],
  ],
  ["猫が好きです。犬も好きです。", ["猫が好きです。", "犬も好きです。"]],
])("sentences are split as a reader would: %#", (text, sentences) =>
  expect(splitSentences(text)).toEqual(sentences),
);

describe("the command", () => {
  const sides = ({ pairs }) => pairs.map(({ a, b }) => `${a}|${b}`);

  test.each([
    ["id;B;A\r\n1;dog;cat\r\n\r\n2;;car\r\n", ["cat|dog", "car|"]],
    ["Ratings of 2020\n\nfirst,second,rating\ncat,dog,4\ncar,bus,3\n", ["cat|dog", "car|bus"]],
    ["id,first,second\n1,cat,dog\n", ["cat|dog"]],
    ["word1\tword2\ncat\tdog\n", ["cat|dog"]],
    ["answer,model\nIt is a cat,It is a dog\n", ["It is a cat|It is a dog"]],
    ["cat,dog,4\ncar,bus,3\n", ["cat|dog", "car|bus"]],
    ["cat,dog\ncar,bus\n", ["cat|dog", "car|bus"]],
  ])("gives each pair of a table a row: %j", (table, pairs) => {
    expect(sides(latentJson(scratch({ "p.csv": table }), ["compare", "--pairs", "p.csv"]))).toEqual(pairs);
  });

  test("writes the scores beside the table's other columns, as text, and never over its input", () => {
    const folder = scratch({ "p.csv": "a,b,similarity\n=cat,cat,5\nqzx,dog,0\n" });
    latentJson(folder, ["compare", "--pairs", "p.csv", "--out", "s.csv"]);
    expect(readFileSync(join(folder, "s.csv"), "utf8")).toBe(
      `\ufeffa,b,cosine,similarity,table.similarity\n"'=cat",cat,1,1,5\nqzx,dog,,0,0\n`,
    );
    expect(latent(folder, ["compare", "--pairs", "p.csv", "--out", "p.csv"]).stderr).toMatch(/is an input/);
  });

  test("reads the sentences of a document, and uses the index that it finds", () => {
    const folder = scratch({
      "a.md": "---\ntitle: x\n---\n# Heading\nThe *ship* left. A sailor\nwaved. Bread rose.",
      "d.jsonl": jsonLines(subjectDocuments(30)),
    });
    const run = (...flags) => latentJson(folder, ["compare", "--sentences", "a.md", ...flags]);
    expect(sides(run())).toEqual(["The ship left.|A sailor waved.", "A sailor waved.|Bread rose."]);
    latentJson(folder, ["index", "d.jsonl"]);
    expect([run().space, run("--no-index").space]).toEqual(["index", "english"]);
  });

  test.each([
    [["cat"], /at least two/],
    [["--ids", "a", "b"], /no index/],
    [["a", "b", "--db", "typo.db"], /no index at .*typo/],
    [["--pairs", "one.csv"], /one column/],
    [["--pairs", "two.csv", "--columns", "x,z"], /two of these columns of two.csv: x, y/],
    [["--matrix", ...Array.from({ length: 1500 }, (_, i) => `w${i}`)], /at most 1000000 pairs/],
  ])("names the cause of failure %#", (flags, message) => {
    expect(
      latent(scratch({ "one.csv": "a\ncat\ndog\n", "two.csv": "x,y\ncat,dog\n" }), ["compare", ...flags])
        .stderr,
    ).toMatch(message);
  });
});

test("a document's key terms are its own words, and those of its subject go first", async () => {
  const index = await open(
    [...subjectDocuments(60), { id: "x", text: "The ship, the anchor and a mast in 1999, by Qzx." }],
    { dimensions: 4 },
  );
  const terms = index.termsOf("x").terms.map(({ term }) => term);
  expect(terms.toSorted()).toEqual(["anchor", "mast", "qzx", "ship"]);
  expect(index.termsOf("x").terms.find(({ term }) => term === "qzx").score).toBeLessThan(0.5);
});
