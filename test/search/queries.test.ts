import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editDistance } from "../../src/text/distance.js";
import { documentsOf, ids, indexOf, subjectDocuments } from "../support/corpora.js";

const manual = () =>
  indexOf([
    ...subjectDocuments(60).map((document, i) => ({
      ...document,
      metadata: { ...document.metadata, day: `2020-03-${10 + (i % 9)}` },
    })),
    ...documentsOf({
      rebase: "Rebase the branch, then rebase again. Never push --force.",
      spawn: "Start a subprocess, and call get_all_permissions. Remove it with rm -rf.",
      rare: "A rebus about the subproject, in POL-358. Golf for the harbourmaster.",
      again: "The subprocess ended.",
    }),
  ]);

describe("a word that the index lacks", () => {
  test.each([
    ["rebse", "rebase", "rebase"],
    ["erbase", "rebase", "rebase"],
    ["subpro", "subprocess", "again"],
    ["supbrocss", "subprocess", "again"],
    ["get_all_pemrissions", "get_all_permissions", "spawn"],
  ])("%s becomes %s, and the result says so", async (word, used, id) => {
    const index = await manual();
    const result = index.search(word);
    expect([result.corrections, result.hits[0].id]).toEqual([[{ word, used }], id]);
    expect(result.hits).toEqual(index.search(used).hits);
    expect(index.rank(word)).toEqual(index.rank(used));
  });

  test.each([
    ["a known word", "rebus", {}],
    ["another number", "POL359", {}],
    ["a short word with another first letter", "wolf", {}],
    ["a quoted word", '"rebse the branch"', {}],
    ["an exact query", "rebse", { exact: true }],
  ])("is left alone: %s", async (_, query, options) => {
    expect((await manual()).search(query, options).corrections).toEqual([]);
  });
});

test("the edit distance is that of the textbook's table, up to its limit", () => {
  const table = (a, b) => {
    const d = Array.from({ length: a.length + 1 }, (_, i) =>
      Array.from({ length: b.length + 1 }, (_, j) => i + j),
    );
    for (let i = 1; i <= a.length; i++)
      for (let j = 1; j <= b.length; j++) {
        const swap =
          i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? d[i - 2][j - 2] + 1 : Infinity;
        d[i][j] = Math.min(
          d[i - 1][j] + 1,
          d[i][j - 1] + 1,
          d[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]),
          swap,
        );
      }
    return d[a.length][b.length];
  };
  const word = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 6 });
  const law = fc.property(
    word,
    word,
    fc.nat(2),
    (a, b, limit) => editDistance(a, b, limit) === Math.min(table(a, b), limit + 1),
  );
  fc.assert(law, { seed: 1, numRuns: 3000 });
});

describe("an unfinished word", () => {
  const found = async (query, options = {}) =>
    ids((await manual()).search(query, { mode: "keyword", limit: 99, ...options }));

  test("finds every word that starts so", async () => {
    for (const hits of [await found("subp", { typing: true }), await found("subp*")])
      expect(hits.sort()).toEqual(["again", "rare", "spawn"]);
    expect(await found("get_all_p", { typing: true })).toContain("spawn");
  });

  test("may be a stop word, or spell one", async () => {
    for (const query of ["sevral", "sever*"]) expect(await found(query)).toEqual(await found("several"));
    const index = await indexOf(
      ["Create Index", "Create Role", "Create"].map((title) => ({ id: title, title, text: "x" })),
    );
    expect(index.search("create in*").hits[0].id).toBe("Create Index");
  });

  test("is only the last, and is ended by a space", async () => {
    expect(await found("su ended", { typing: true })).toEqual(["again"]);
    expect(await found("su ", { typing: true })).toEqual([]);
  });

  test("comes before its completions if it is a word itself", async () => {
    const index = await manual();
    const { hits, corrections } = index.search("harbour", { typing: true, mode: "keyword", limit: 99 });
    expect([hits.at(-1).id, corrections]).toEqual(["rare", []]);
  });
});

test.each([
  ["rebase -p", []],
  ["push --force", []],
  ["rm -rf", []],
  ["subprocess -ended", ["ended"]],
  ['subprocess -"get all"', ["get all"]],
])("%s excludes %j", async (query, excluded) => {
  const result = (await manual()).search(query, { mode: "keyword" });
  expect([result.excluded, result.hits.length]).toEqual([excluded, 1]);
});

test("a word outside the model is rare, and not unknown", async () => {
  const index = await manual();
  for (const result of [
    index.search("golf zzzz", { mode: "semantic" }),
    index.terms("golf zzzz"),
    index.project("golf zzzz"),
  ])
    expect(result).toMatchObject({ rareTerms: ["golf"], unknownTerms: ["zzzz"] });
});

describe("a filter that leaves nothing", () => {
  test.each([
    ["subject=fod", ["food"]],
    ["year=2031", ["2009", "2008"]],
    ["day<2020-03-01", ["2020-03-10", "2020-03-11"]],
  ])("%s names the nearest values", async (condition, nearest) => {
    const [filter, ...others] = (await manual()).search("ship", {
      where: [condition, "year>0"],
    }).emptyFilters;
    expect([filter.condition, filter.nearest.slice(0, nearest.length), others]).toEqual([
      condition,
      nearest,
      [],
    ]);
  });

  test("is blamed only if the query has hits without it", async () => {
    const index = await manual();
    const filters = (query) => index.search(query, { mode: "keyword", where: "subject=sea" }).emptyFilters;
    expect(filters("oven")).toEqual([
      { condition: "subject=sea", field: "subject", documents: 20, nearest: [] },
    ]);
    expect([filters("zzzz"), filters("ship")]).toEqual([[], []]);
  });
});

test.each([
  ["id~RE*", ["rebase"]],
  ["id~*a*e", ["rare", "rebase"]],
  ["id~rar", []],
  ["id~rare*re", []],
])("%s is a pattern", async (where, expected) => {
  expect(ids((await manual()).search("rebase rebus subprocess", { where, mode: "keyword" })).sort()).toEqual(
    expected,
  );
});
