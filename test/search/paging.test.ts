import { utimesSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LatentIndex } from "../../src/index.js";
import { latent, latentJson, root, scratch } from "../support/cli.js";
import { codeOf, ids, indexOf, jsonLines, openIndex, subjectDocuments } from "../support/corpora.js";

const place = ({ id, start }) => `${id} ${start}`;
const listed = (index, options) => index.list({ limit: 100, ...options }).documents.map(({ id }) => id);
const QUERIES = [
  "health care",
  "physicians",
  "cost of oil and energy for the farmers",
  '"nuclear weapons" -iran',
  "taxes OR deficit jobs",
  "year:1961 peace",
  "party:Republican",
  "ukulele tuning in the congress",
];

/** The law of pages and counts, with the whole list of hits as the reference. */
function expectPages(index, query, options, field) {
  const all = index.search(query, { ...options, limit: 100_000 }).hits;
  const strong = all.filter(({ weak }) => !weak);
  const { total, facets } = index.search(query, { ...options, limit: 1, facets: [field] });
  expect(total, query).toBe(strong.length);
  const documents = [...new Map(strong.map((hit) => [hit.id, hit])).values()];
  for (const { value, documents: count } of facets[field])
    expect(documents.filter(({ metadata }) => String(metadata[field]) === value)).toHaveLength(count);
  expect(facets[field].reduce((sum, facet) => sum + facet.documents, 0)).toBe(documents.length);

  const bySize = strong.toSorted((a, b) => b.metadata.year - a.metadata.year);
  const relevant = all.filter(({ relevance }) => relevance >= 0.15);
  for (const [more, expected] of [
    [{}, all],
    [{ strong: true }, strong],
    [{ sort: "-year" }, bySize],
    [{ minRelevance: 0.15 }, relevant],
  ])
    for (const offset of [0, 7, 98, Math.max(0, expected.length - 3)])
      expect(index.search(query, { ...options, ...more, offset, limit: 7 }).hits.map(place), query).toEqual(
        expected.slice(offset, offset + 7).map(place),
      );
  return strong.length;
}

describe("pages and counts", () => {
  let speeches;
  beforeAll(async () => {
    speeches = await LatentIndex.open(":memory:");
    await speeches.sync(join(root, "corpora/state-of-the-union.jsonl.gz"));
  });
  afterAll(() => speeches.close());

  test.each(["hybrid", "semantic", "keyword"])("agree with the whole list of hits in %s mode", (mode) => {
    const totals = QUERIES.map((query) => expectPages(speeches, query, { mode }, "party"));
    expectPages(speeches, "jobs", { mode, where: { year: { gte: 1990 } } }, "party");
    expect(Math.max(...totals)).toBeGreaterThan(200);
  });

  test.each([1, 3])("agree for long files, with %i passages from each", async (passages) => {
    const files = {};
    for (const { id, metadata } of speeches.list({ where: { year: { lt: 1985 } }, limit: 5000 }).documents) {
      const name = `notes/${id.slice(0, -1)}.md`;
      files[name] ??= `---\nyear: ${metadata.year}\nparty: ${metadata.party}\n---\n`;
      files[name] += `${speeches.show(id).text}\n\n`;
    }
    const index = await openIndex();
    await index.sync(join(scratch(files), "notes"));
    expect(index.info().passages).toBeGreaterThan(3 * index.info().documents);
    for (const query of QUERIES) expectPages(index, query, { passages }, "party");
  });

  test("of a list cover every document once, in the order of a field", () => {
    const where = { party: "Democratic" };
    const { total, facets } = speeches.list({ where, facets: ["party", "absent"] });
    const pages = [0, 700, 1400, 2100].flatMap(
      (offset) => speeches.list({ where, sort: "-year", offset, limit: 700 }).documents,
    );
    expect(facets).toEqual({ party: [{ value: "Democratic", documents: total }], absent: [] });
    expect([pages.length, new Set(pages.map(({ id }) => id)).size]).toEqual([total, total]);
    expect(pages.every(({ metadata }, i) => i === 0 || metadata.year <= pages[i - 1].metadata.year)).toBe(
      true,
    );
  });
});

const withValues = (values) =>
  indexOf(values.map((value, i) => ({ id: `d${i}`, text: "ship", metadata: { value } })));

test.each([
  ["numbers", [10, "n/a", 9, "100", undefined], "2 0 3 1 4", "3 0 2 1 4"],
  ["dates", ["2020-03-01T01:00:00+05:00", "2020-02-29T23:00:00Z", "1 Feb 2020"], "2 0 1", "1 0 2"],
  ["texts and lists", ["b", ["Z", "a"], "Éa", null], "1 0 2 3", "1 2 0 3"],
])("%s are sorted as such, and what lacks a value comes last", async (_, values, rising, falling) => {
  const index = await withValues(values);
  const orders = ["value", "-value"].map((sort) => listed(index, { sort }).join(" ").replaceAll("d", ""));
  expect(orders).toEqual([rising, falling]);
});

describe("a filter as an object", () => {
  const VALUES = [
    "aB3x",
    "ab3x",
    "aB3x ",
    "a* OR id!=x",
    "",
    9,
    "10",
    true,
    ["x", "aB3x"],
    null,
    "2024-03-01T10:00:00Z",
  ];

  test.each([
    [{ value: "aB3x" }, [0, 8]],
    [{ value: "a* OR id!=x" }, [3]],
    [{ value: "" }, [4]],
    [{ value: [10, true] }, [6, 7]],
    [{ value: [] }, []],
    [{ value: null }, [9]],
    [{ value: { gt: 8, lt: "11" } }, [5, 6]],
    [{ value: { gte: 9, not: "10" } }, [5]],
    [{ value: { gt: "2024-03-01", lte: new Date("2024-03-01T11:00:00+01:00") } }, [10]],
    [{ or: [{ id: "d1" }, { value: "x" }], not: { id: "d8" } }, [1]],
    [{ Value: "aB3x" }, []],
    [{ absent: "x" }, []],
    [[{ value: "aB3x" }, "id!=d0"], [8]],
  ])("%j keeps the documents %j", async (where, expected) => {
    const index = await withValues(VALUES);
    const names = expected.map((i) => `d${i}`);
    expect([listed(index, { where }), ids(index.search("ship", { where }))]).toEqual([names, names]);
  });

  test.each([
    { value: undefined },
    { value: [undefined] },
    { value: {} },
    { value: { gte: undefined } },
    { value: { eq: 1 } },
    { or: {} },
    5,
  ])("%o is refused, and never passed over", async (where) => {
    const index = await withValues(VALUES);
    expect(codeOf(() => index.search("ship", { where }))).toBe("INVALID_OPTION");
  });

  test("gives the documents that it keeps out no say in a sort, or in what a query means", async () => {
    const own = ["9", "10", "100"].map((ticket) => ({
      id: ticket,
      text: "ship",
      ticket,
      status: "reopened",
      tenant: "a",
    }));
    const others = [..."wxyz"].map((id) => ({ id, text: "ship", ticket: id, status: "open", tenant: "b" }));
    const [index, where] = [await indexOf([...own, ...others]), { tenant: "a" }];
    expect(listed(index, { where, sort: "ticket" })).toEqual(["9", "10", "100"]);
    expect(index.search("status:open", { where })).toMatchObject({ total: 3, conditions: ["status~*open*"] });
  });

  test("lets no query show the values of the documents that it keeps out", async () => {
    const index = await withValues(["mine", "secret"]);
    expect(JSON.stringify(index.search("ship value:secre7", { where: { value: "mine" } }))).not.toContain(
      "secret",
    );
  });
});

test("further fields are searched by their weights, also in documents that come later", async () => {
  const documents = [
    ...subjectDocuments(60),
    { id: "text", text: "harbour notes by quill" },
    { id: "author", text: "harbour notes", metadata: { Author: { name: "Ada Quill" } } },
    { id: "team", text: "harbour notes", metadata: { team: ["Quill"] } },
  ];
  const index = await indexOf(documents);
  const found = () => ids(index.search("quill", { mode: "keyword" }));
  expect(found()).toEqual(["text"]);
  await index.refit({ searchFields: { "author.name": 5, team: 0.1 } });
  expect(found()).toEqual(["author", "text", "team"]);
  expect(index.search('"ada quill"').hits).toMatchObject([
    { id: "author", snippet: "Ada Quill · harbour notes" },
  ]);
  await index.update("author", { metadata: { Author: null } });
  await index.update("sea-0", { metadata: { team: "quill" } });
  expect(found()).toEqual(["text", "team", "sea-0"]);
  const { warnings } = await index.refit({ searchFields: { team: 5, taem: 1 } });
  expect([found()[0], warnings]).toEqual(["team", [expect.stringContaining("taem")]]);
});

test("the words of a title are marked", async () => {
  const index = await indexOf([
    ...subjectDocuments(9),
    { id: "a", title: "Late refunds, and a refund", text: "Ask us." },
  ]);
  expect(index.search("refund").hits[0].titleHighlights).toEqual([
    [5, 12],
    [20, 26],
  ]);
});

test("a file has its time of change as a field, which follows a touch", async () => {
  const folder = scratch({
    "n/a.md": "ship",
    "n/b.md": "ship",
    "n/c.md": "---\nmodified: 2001-01-01\n---\nship",
  });
  const index = await openIndex(join(folder, "latent.db"));
  const touch = async (name, date) => {
    utimesSync(join(folder, name), new Date(date), new Date(date));
    expect(await index.sync(join(folder, "n"))).toMatchObject({ updated: 0 });
  };
  await touch("n/a.md", "2020-05-01");
  expect(listed(index, { sort: "-modified" })).toEqual(["n/b.md", "n/a.md", "n/c.md"]);
  await touch("n/b.md", "2010-05-01");
  expect(index.list({ where: "modified=2010" }).documents).toEqual([
    { id: "n/b.md", title: "b", metadata: {}, modified: "2010-05-01T00:00:00.000Z" },
  ]);
});

test("the command pages, sorts and counts, and refuses a field that no document has", () => {
  const folder = scratch({
    "a.jsonl": jsonLines(subjectDocuments(30).map(({ metadata, ...rest }) => ({ ...rest, ...metadata }))),
  });
  latentJson(folder, ["index", "a.jsonl", "--search-field", "subject:2"]);
  const flags = ["--sort", "-year", "--offset", "8", "--facet", "subject"];
  expect(latent(folder, ["search", "sea", ...flags]).stdout).toMatch(
    /^ 9\. sea-21 [^]*10\. sea-0 [^]*10 strong hits in all\.\nsubject: sea \(10\)\n$/,
  );
  expect(latent(folder, ["list", "--where", "subject=sea", ...flags]).stdout).toBe(
    " 9. sea-21  sea  2001\n10. sea-0  sea  2000\n\n10 documents in all.\nsubject: sea (10)\n",
  );
  expect(latent(folder, ["list", "--sort", "yaer"]).stderr).toMatch(/fields are: .*year/);
});
