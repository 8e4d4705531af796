import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import {
  codeOf,
  documentsOf,
  ids,
  indexOf,
  NINE,
  openIndex,
  PLAIN_COUNTS,
  subjectDocuments,
} from "../support/corpora.js";

const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const ninePlus = (texts) => indexOf([...NINE, ...documentsOf(texts)]);

describe("the example of Deerwester et al.", () => {
  test("has the published spectrum", async () => {
    const index = await openIndex();
    const { warnings } = await index.add(NINE, { ...PLAIN_COUNTS, dimensions: 200 });
    const { singularValues, energy } = index.info();
    expect(singularValues).toEqual(
      close([3.340884, 2.541701, 2.353944, 1.644532, 1.504832, 1.306382, 0.845903, 0.560134, 0.363677], 5),
    );
    expect(energy.slice(0, 3)).toEqual(close([0.360049, 0.208395, 0.178744], 5));
    expect(warnings).toEqual([expect.stringContaining("lowered from 200 to 9")]);
  });

  test("finds documents that share no word with the query", async () => {
    const index = await indexOf(NINE, { ...PLAIN_COUNTS, dimensions: 2 });
    const { hits, unknownTerms } = index.search("human computer interaction", { mode: "semantic" });
    expect(ids({ hits })).toEqual(["c3", "c1", "c4", "c2", "c5", "m4"]);
    expect(hits.map(({ score }) => score)).toEqual(
      close([0.998445, 0.998093, 0.986589, 0.937486, 0.907559, 0.050042], 4),
    );
    expect(unknownTerms).toEqual(["interaction"]);
  });

  test("projects its documents to U · Σ", async () => {
    const index = await indexOf(NINE, { ...PLAIN_COUNTS, dimensions: 3 });
    const vectors = NINE.map(({ text }) => index.project(text).vector);
    expect([0, 1, 2].map((j) => Math.hypot(...vectors.map((vector) => vector[j])))).toEqual(
      close(index.info().singularValues, 5),
    );
  });
});

test.each([
  [
    "log-entropy",
    (count, column) =>
      Math.log(1 + count) * (1 + column.reduce((sum, p) => sum + (p && p * Math.log(p)), 0) / Math.log(4)),
  ],
  ["tfidf", (count, column) => count * (1 + Math.log(4 / (1 + column.filter(Boolean).length)))],
])("%s weights follow their formula", async (weighting, weight) => {
  const counts = [[3, 1, 0], [1, 0, 2], [0, 1, 1]]; // prettier-ignore
  const texts = counts.map((row) =>
    row.map((count, j) => `${["cat", "dog", "eel"][j]} `.repeat(count)).join(""),
  );
  const index = await indexOf(documentsOf({ ...texts }), { weighting, dimensions: 3 });
  const shares = (j) => counts.map((row) => row[j] / counts.reduce((sum, other) => sum + other[j], 0));
  const [a, b] = counts.map((row) => row.map((count, j) => weight(count, shares(j))));
  const cosine = a.reduce((sum, value, j) => sum + value * b[j], 0) / Math.hypot(...a) / Math.hypot(...b);
  expect(index.search(texts[0], { mode: "semantic" }).hits.find(({ id }) => id === "1").score).toBeCloseTo(
    cosine,
    4,
  );
});

describe("awkward corpora", () => {
  test("repeated documents lower the rank", async () => {
    const index = await indexOf(documentsOf({ a: "cat dog", b: "cat dog", c: "car bus" }), {
      ...PLAIN_COUNTS,
      minFrequency: 1,
      dimensions: 200,
    });
    expect(index.info().singularValues).toEqual(close([2, Math.SQRT2], 9));
  });

  test("documents without content are counted, and have no neighbours", async () => {
    const index = await ninePlus({ empty: "", stops: "the and of" });
    const { related } = await index.related();
    expect(index.info().documents).toBe(11);
    expect([related.empty, related.stops, index.similar("empty").hits]).toEqual([[], [], []]);
    expect(
      Object.values(related)
        .flat()
        .every(({ id, score }) => /^[cm]\d$/.test(id) && score > 0),
    ).toBe(true);
    expect(
      (await index.topics({ assign: true })).assignments
        .filter(({ topic }) => topic === null)
        .map(({ id }) => id),
    ).toEqual(["empty", "stops"]);
  });

  test.each([2, 1])(
    "a document apart from all others is found by its words alone (min-df %i)",
    async (minFrequency) => {
      const index = await indexOf([...NINE, { id: "z", text: "zebra quagga" }], {
        minFrequency,
        dimensions: 2,
      });
      expect(ids(index.search("zebra"))).toEqual(["z"]);
      expect(index.project("zebra").vector).toEqual([0, 0]);
      expect(ids(index.search("graph", { mode: "semantic" }))).not.toContain("z");
    },
  );

  test.each([{ a: "lonely words" }, { a: "lonely words", b: "other things", c: "third text" }])(
    "%o needs no model",
    async (texts) => {
      const index = await indexOf(documentsOf(texts), { wordVectors: "none" });
      expect(ids(index.search("lonely"))).toEqual(["a"]);
      expect([
        (await index.topics()).topics,
        index.terms("lonely").terms,
        (await index.related()).related.a,
      ]).toEqual([[], [], []]);
      expect((await index.check()).ok).toBe(true);
    },
  );

  test("two copies, and nothing else, are related", async () => {
    expect(
      (await (await indexOf(documentsOf({ a: "same text", b: "same text" }))).related()).related.a,
    ).toEqual([{ id: "b", score: 1 }]);
  });

  test("the order of arrival does not matter", async () => {
    const documents = subjectDocuments(150);
    const [a, b] = [await indexOf(documents), await indexOf(documents.toReversed())];
    expect([b.info(), b.project("ship oven")]).toEqual([a.info(), a.project("ship oven")]);
  });

  test("names from Object.prototype are ordinary data", async () => {
    const names = ["constructor", "__proto__", "toString"];
    const path = join(scratch(), "a.db");
    const documents = names.map((id) => ({
      id,
      text: `${id} shared`,
      metadata: JSON.parse(`{"${id}": "yes"}`),
    }));
    (await indexOf([...documents, ...NINE], {}, path)).close();
    const index = await openIndex(path);
    for (const name of names) {
      expect(ids(index.search(name))[0]).toBe(name);
      expect(ids(index.search("shared", { where: `${name}=yes` }))).toEqual([name]);
      expect(Object.keys(index.show(name).metadata)).toEqual([name]);
    }
    expect(Object.keys(JSON.parse(JSON.stringify(await index.related())).related)).toEqual(
      expect.arrayContaining(names),
    );
  });
});

describe("awkward queries", () => {
  test("stop words alone are found by keyword", async () => {
    const index = await ninePlus({ who: "WHO guidance", it: "the IT department" });
    expect([ids(index.search("WHO")), ids(index.search("IT"))]).toEqual([["who"], ["it"]]);
  });

  test("an unknown word is named, with near spellings, and changes no ranking", async () => {
    const index = await indexOf(NINE);
    expect(index.search("zzzz")).toMatchObject({ hits: [], unknownTerms: ["zzzz"], suggestions: [] });
    expect(ids(index.search("graph zzzz"))).toEqual(ids(index.search("graph")));
    expect(index.search("compuetr").suggestions).toEqual([{ word: "compuetr", alternatives: ["computer"] }]);
  });

  test.each(["A", "C", "D"])("vitamin %s is told from the others", async (letter) => {
    const index = await ninePlus({
      A: "a dose of vitamin A",
      C: "a dose of vitamin C",
      D: "a dose of vitamin D",
    });
    expect(ids(index.search(`vitamin ${letter}`))[0]).toBe(letter);
  });

  test.each([
    ["don't", "a"],
    ["POL-358", "b"],
    ["foo:bar", "c"],
    ['"foo', "c"],
    ['foo" -', "c"],
    ["认证", "d"],
    ["jwt", "d"],
    ["巨集", "e"],
  ])("%s is plain text", async (query, id) => {
    const index = await ninePlus({
      a: "don't panic",
      b: "see POL-358",
      c: "foo:bar",
      d: "认证系统使用JWT令牌",
      e: "執行巨集的方法",
    });
    expect(ids(index.search(query))[0]).toBe(id);
  });

  test.each(["", '"', "-", "()", "-graph"])("%j has no hits, and is no error", async (query) => {
    expect((await indexOf(NINE)).search(query).hits).toEqual([]);
  });

  test.each(["Guénon", "Gue\u0301non"])("%s is shown in its own spelling", async (name) => {
    const [{ snippet, highlights }] = (await ninePlus({ g: `Essays by ${name}.` })).search("guenon").hits;
    expect(highlights.map((span) => snippet.slice(...span))).toEqual([name]);
  });

  test.each([{ limit: 0 }, { limit: 1.5 }, { mode: "fuzzy" }, { where: "year" }])(
    "%o is refused",
    async (options) => {
      const index = await indexOf(NINE);
      expect(codeOf(() => index.search("graph", options))).toBe("INVALID_OPTION");
    },
  );
});

test("metadata cannot hide a document's id or title from a condition", async () => {
  const index = await indexOf([
    { id: "a", title: "First", text: "ship", metadata: { id: "b", title: "Second" } },
    { id: "b", title: "Second", text: "ship", metadata: { ID: "a" } },
  ]);
  const passing = (where) => ids(index.search("ship", { where }));
  expect(["id=a", "title=first", "metadata.id=b", "metadata.title=second"].map(passing)).toEqual(
    Array(4).fill(["a"]),
  );
  expect(["id=b", "title=second", "ID=a"].map(passing)).toEqual(Array(3).fill(["b"]));
});
