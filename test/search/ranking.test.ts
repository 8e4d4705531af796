import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { LatentIndex } from "../../src/index.js";
import { measure } from "../../src/search/evaluate.js";
import { scratch } from "../support/cli.js";
import {
  codeOf,
  documentsOf,
  ids,
  indexOf,
  NINE,
  openIndex,
  subjectDocuments,
  SUBJECTS,
} from "../support/corpora.js";

const subjectsPlus = (texts) =>
  indexOf([...subjectDocuments(120), ...documentsOf(texts)], { dimensions: 6, wordVectors: "none" });

test("keyword mode is BM25, as a share of the best", async () => {
  const index = await indexOf(documentsOf({ a: "cat cat dog", b: "the cat", c: "eel eel eel eel" }));
  const score = (count, length) =>
    (Math.log(1 + 1.5 / 2.5) * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * length) / (8 / 3)));
  expect(index.rank("cat", { mode: "keyword" })).toEqual([
    { id: "b", score: 1 },
    { id: "a", score: expect.closeTo(score(2, 3) / score(1, 1), 5) },
  ]);
});

test("BM25 counts holders that lie far apart, and words that repeat often", async () => {
  const texts = Array.from({ length: 400 }, (_, i) =>
    (i % 199 === 0 ? "cat " : i === 1 ? "eel " : "dog ").repeat(200),
  );
  const index = await indexOf(texts.map((text, i) => ({ id: String(i).padStart(3, "0"), text })));
  const idf = (holders) => Math.log(1 + (400 - holders + 0.5) / (holders + 0.5));
  expect(index.rank("cat eel", { mode: "keyword" })).toEqual([
    { id: "001", score: 1 },
    ...["000", "199", "398"].map((id) => ({ id, score: expect.closeTo(idf(3) / idf(1), 5) })),
  ]);
});

test("a word that passages repeat outweighs one that they use in passing", async () => {
  const index = await indexOf(
    documentsOf({
      passing: "maybes x",
      subject: "quokka x",
      a: "maybes y y y y y y y",
      b: "quokka ".repeat(8),
    }),
  );
  const order = ids(index.search("maybes quokka", { mode: "keyword" }));
  expect(order.indexOf("subject")).toBeLessThan(order.indexOf("passing"));
});

test("a document on the subject beats one off it, though neither has the word; and says why", async () => {
  const index = await subjectsPlus({
    near: "Then the sailor dropped anchor.",
    far: "Then the baker weighed flour.",
  });
  const { hits } = index.search("ship", { limit: 200, explain: true });
  const { snippet, highlights, explanation, score } = hits.find(({ id }) => id === "near");
  expect(score).toBeGreaterThan(2 * (hits.find(({ id }) => id === "far")?.score ?? 0));
  expect(explanation.matched).toEqual([]);
  expect(explanation.carriers.map(({ term }) => term).sort()).toEqual(["anchor", "sailor"]);
  expect(explanation.carriers.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(
    explanation.latent,
    3,
  );
  expect(highlights.map((span) => snippet.slice(...span))).toEqual(["sailor", "anchor"]);
});

test.each(["Okonkwo", "POL-358", "90210"])("every holder of the rare %s comes first", async (name) => {
  const rambling = `${"bread oven flour sugar ".repeat(200)} ${name}`;
  const index = await subjectsPlus({
    a: `${name} ship`,
    b: `ship ocean ${name} crew`,
    c: rambling,
    d: "358 ship POL ocean",
  });
  expect(ids(index.search(name)).slice(0, 3).sort()).toEqual(["a", "b", "c"]);
});

describe("operators", () => {
  const texts = {
    a: "The Bank of England, today",
    b: "England has a bank",
    c: "banks of England",
    d: "bank of\nEngland raises rates",
  };
  test.each([
    ['"bank of england"', ["a", "d"]],
    ["“bank of england” -rate", ["a"]],
    ['bank -"of england"', ["b"]],
    ['"has a"', ["b"]],
    ['"england bank"', []],
  ])("%s", async (query, expected) => {
    expect(ids((await indexOf(documentsOf(texts))).search(query)).sort()).toEqual(expected);
  });

  test("are plain text in a ranked run", async () => {
    const index = await indexOf(documentsOf(texts));
    expect(index.rank('"england bank" -rates')).toEqual(index.rank("england bank rates"));
  });
});

describe("filters", () => {
  test.each(["hybrid", "semantic", "keyword"])(
    "apply before the cut in %s mode, and change no score",
    async (mode) => {
      const index = await indexOf(subjectDocuments(600), { dimensions: 8 });
      const all = index.search("ship ocean", { mode, limit: 600 }).hits;
      const expected = all
        .filter(({ metadata }) => metadata.year >= 2008 && metadata.year !== 2009)
        .slice(0, 15);
      expect(
        index.search("ship ocean", { mode, limit: 15, where: ["year>=2008", "Year != 2009"] }).hits,
      ).toEqual(expected);
    },
  );

  const metadata = {
    a: {
      size: "9",
      code: "007",
      date: "2020-03-04",
      tags: ["Rust", "web"],
      when: "31/01/2020",
      draft: true,
      by: { name: "Zoë" },
    },
    b: { size: "10", code: "7", date: "Dec 5, 2019", tags: ["go"], when: "02/03/2020", vague: "02/03/2020" },
    c: { size: "n/a", date: "2021/1/2" },
  };
  const described = () =>
    indexOf(Object.keys(metadata).map((id) => ({ id, text: "word", metadata: metadata[id] })));
  test.each([
    ["size<10", "a"],
    ["size>=9", "ab"],
    ["code=007", "a"],
    ["date<=2020", "ab"],
    ["date>2020-03-03", "ac"],
    ["tags=rust", "a"],
    ["tags!=go", "ac"],
    ["when>=2020-03", "b"],
    ["draft!=true", "bc"],
    ["by.name=zoe", "a"],
  ])("%s", async (where, expected) => {
    expect(
      ids((await described()).search("word", { where }))
        .sort()
        .join(""),
    ).toBe(expected);
  });

  test.each(["size>=9, size<10", "size=2015,2016", "date<yesterday"])("refuse %s", async (where) => {
    const index = await described();
    expect(codeOf(() => index.search("word", { where }))).toBe("INVALID_OPTION");
  });

  test("take text that only starts like a date as text", async () => {
    const projects = ["Marketing 2020", "Marathon 2020", "2020-03-15"];
    const index = await indexOf(
      projects.map((project) => ({ id: project, text: "word", metadata: { project } })),
    );
    expect(ids(index.search("word", { where: "project=Marketing 2020" }))).toEqual(["Marketing 2020"]);
  });

  test("name the fields there are, and refuse dates that could be read two ways", async () => {
    const index = await described();
    expect(() => index.search("word", { where: "colour=red" })).toThrow(/by\.name, code, date/);
    expect(codeOf(() => index.search("word", { where: "colour=red" }))).toBe("UNKNOWN_FIELD");
    expect(codeOf(() => index.search("word", { where: "vague>2020-01-01" }))).toBe("AMBIGUOUS_INPUT");
  });
});

describe("neighbours", () => {
  test("a copy scores 1, and a near copy stands out from its subject", async () => {
    const text = `${SUBJECTS.sea.join(" ")} albatross brine cutlass doldrums ensign fathom galley hawser`;
    const index = await subjectsPlus({ a: text, copy: text, edited: `${text} ocean` });
    const { related } = await index.related({ minScore: 0.9 });
    expect(related.a.map(({ id }) => id)).toEqual(["copy", "edited"]);
    expect(related.a[0].score).toBe(1);
    expect(ids(index.similar({ text })).slice(0, 2)).toEqual(["a", "copy"]);
    expect(ids(index.similar(["a", "copy"]))[0]).toBe("edited");
  });

  test("near terms are of the same subject, and not the very rare ones", async () => {
    const { terms } = (await subjectsPlus({ a: "ship xebec", b: "ship xebec" })).terms("ships", { limit: 8 });
    expect(terms).toHaveLength(8);
    expect(SUBJECTS.sea.slice(1)).toEqual(expect.arrayContaining(terms.map(({ term }) => term)));
  });

  test("an unknown id is an error", async () => {
    const index = await indexOf(NINE);
    expect([codeOf(() => index.similar("nope")), codeOf(() => index.show("nope"))]).toEqual([
      "UNKNOWN_ID",
      "UNKNOWN_ID",
    ]);
  });
});

describe("on the demo corpus", () => {
  let index;
  beforeAll(async () => {
    index = await LatentIndex.open(":memory:");
    await index.sync("corpora/state-of-the-union.jsonl.gz");
    return () => index.close();
  });
  const queries = [
    "cost of medical care",
    "nuclear arms",
    "farm prices",
    "physicians",
    "crime in our cities",
    "space",
  ];

  test("the scan of int8 codes loses nothing to the exact cosine", async () => {
    const all = Object.keys((await index.related({ limit: 1 })).related);
    const vectors = all.map((id) => index.project(index.show(id).text).vector);
    for (const query of queries) {
      const q = index.project(query).vector;
      const cosines = vectors.map(
        (x) => x.reduce((sum, value, j) => sum + value * q[j], 0) / Math.hypot(...x) / Math.hypot(...q) || 0,
      );
      const best = cosines.sort((a, b) => b - a).slice(0, 10);
      expect(index.rank(query, { mode: "semantic" }).map(({ score }) => score)).toEqual(
        best.map((score) => expect.closeTo(score, 4)),
      );
    }
  });

  test("the first hits do not depend on how many are asked for, and scores never rise", () => {
    for (const query of queries) {
      const deep = index.rank(query, { limit: 500 });
      expect(index.rank(query)).toEqual(deep.slice(0, 10));
      expect(deep.every(({ score }, i) => i === 0 || score <= deep[i - 1].score)).toBe(true);
    }
  });

  test("related agrees with similar, and with itself on any number of threads", async () => {
    const { related } = await index.related({ threads: 3, limit: 3 });
    expect(JSON.stringify((await index.related({ threads: 1, limit: 3 })).related)).toBe(
      JSON.stringify(related),
    );
    for (const id of ["1961-010", "1984-020", "2021-030"]) {
      expect(index.similar(id, { limit: 3 }).hits).toMatchObject(
        related[id].map((near) => ({ id: near.id, score: expect.closeTo(near.score, 4) })),
      );
    }
  });
});

test("a first search, which streams the codes, ranks as later ones do", async () => {
  const path = join(scratch(), "a.db");
  const kept = await openIndex(path);
  await kept.sync("corpora/state-of-the-union.jsonl.gz", { dimensions: 72 });
  kept.search("warm");
  for (const query of ["health", "tax cuts for families", "moon"]) {
    expect((await openIndex(path)).rank(query, { limit: 100 })).toEqual(kept.rank(query, { limit: 100 }));
  }
});

test("measures follow their definitions", async () => {
  const judged = new Map(Object.entries({ a: 2, b: 1, c: 1, z: 0 }));
  expect(measure(["z", "a", "x", "b"], judged)).toEqual({
    ndcg10: expect.closeTo((2 / Math.log2(3) + 1 / Math.log2(5)) / (2 + 1 / Math.log2(3) + 1 / 2), 12),
    map: expect.closeTo((1 / 2 + 2 / 4) / 3, 12),
    recall100: 2 / 3,
  });
  const queries = documentsOf({ q: "minors", unjudged: "graph" });
  const result = await (
    await indexOf(NINE)
  ).evaluate(
    queries,
    new Map([
      [
        "q",
        new Map([
          ["m3", 1],
          ["m4", 1],
        ]),
      ],
    ]),
  );
  expect(result).toMatchObject({ queries: 1, keyword: { ndcg10: 1, map: 1 }, hybrid: { ndcg10: 1 } });
});

test("a scan that is shared among threads ranks as one on a single thread does", async () => {
  // Threads are used from 100,000 passages on, and from an open index's second query.
  const documents = subjectDocuments(100_003).map(({ id, text }, i) => ({ id, text: `${text} w${i % 997}` }));
  const { path } = await indexOf(documents, { dimensions: 24 }, join(scratch(), "a.db"));
  const [one, three] = [
    await LatentIndex.open(path, { threads: 1 }),
    await LatentIndex.open(path, { threads: 3 }),
  ];
  onTestFinished(() => [one, three].forEach((index) => index.close()));
  // The last passages are the workers' to scan, and in the order of the ids they are on the sky.
  for (const query of ["ship", "oven w5", ...SUBJECTS.sky]) {
    for (const mode of ["hybrid", "semantic"])
      expect(three.rank(query, { mode, limit: 200 })).toEqual(one.rank(query, { mode, limit: 200 }));
    await setTimeout(20);
  }
});
