// The laws of a partitioned build: how a corpus is cut, and on which thread, changes nothing.
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Builder } from "../../src/build/builder.js";
import { analyse } from "../../src/build/partition.js";
import { mergeStatistics, pickTerms } from "../../src/build/vocabulary.js";
import { DEFAULT_SETTINGS } from "../../src/model/settings.js";
import { openDatabase } from "../../src/store/driver.js";
import { COUNT, IN_HEADING, IN_TITLE } from "../../src/terms/cell.js";
import { FIRST_USE, FREQUENCY, SUMS } from "../../src/terms/weighting.js";
import { Analyser } from "../../src/text/analyser.js";
import { analysisFor } from "../../src/text/stop-words.js";
import { scratch } from "../support/cli.js";
import { indexOf, jsonLines, NINE, openIndex } from "../support/corpora.js";
import { mixedRecords } from "./spark/support.js";

const settings = DEFAULT_SETTINGS;
const analysis = analysisFor("en", settings);
const keyed = (records) =>
  records.map((record, i) => ({
    key: i + 1,
    title: "",
    metadata: "{}",
    locator: null,
    outline: [],
    file: 1,
    ...record,
  }));
const DOCUMENTS = keyed(mixedRecords(120));

function counted(groups, { found = undefined, firstRow = 0, rows = undefined } = {}) {
  const builder = new Builder();
  for (const documents of groups) builder.add(analyse(documents));
  builder.arrange(groups.flatMap((group) => group.map(({ key }) => key)).sort((a, b) => a - b));
  const boilerplate = found ?? builder.findBoilerplate({ settings });
  if (found) builder.subtract(found);
  return { boilerplate, ...builder.count({ analysis, settings, firstRow, rows }) };
}

/** Each row's terms and cells, in order. */
function rowsOf({ counts: { rows, rowStarts, columnIndices, values }, statistics }) {
  return Array.from({ length: rows }, (_, row) =>
    Array.from(columnIndices.subarray(rowStarts[row], rowStarts[row + 1]), (column, i) => [
      statistics.entries.at(column).term,
      values[rowStarts[row] + i],
    ]),
  );
}

/** The terms in the order of their first use, with their spellings and their other figures. */
function figuresOf(statistics) {
  const { entries, sums } = pickTerms(statistics);
  return entries
    .map((entry, id) => ({ entry, sums: [...sums.subarray(SUMS * id, SUMS * (id + 1))] }))
    .filter(({ sums }) => sums[FREQUENCY] > 0)
    .sort((a, b) => a.sums[FIRST_USE] - b.sums[FIRST_USE])
    .map(
      ({ entry, sums }) =>
        `${JSON.stringify(entry)} ${sums.toSpliced(FIRST_USE, 1).map((sum) => sum.toFixed(6))}`,
    );
}

test("any partitioning, in any order, gives the counts and the boilerplate of one partition", () => {
  const whole = counted([DOCUMENTS]);
  expect(whole.boilerplate.titleSuffixes).toEqual([" — Harbour Gazette"]);
  expect(whole.boilerplate.runs.size).toBeGreaterThan(1);
  const homes = fc.array(fc.nat(4), { minLength: DOCUMENTS.length, maxLength: DOCUMENTS.length });
  const law = fc.property(homes, (home) => {
    const cut = counted(
      [4, 3, 2, 1, 0].map((part) => DOCUMENTS.filter((_, i) => home[i] === part).reverse()),
    );
    expect(cut.boilerplate).toEqual(whole.boilerplate);
    expect(cut.subtracted).toEqual(whole.subtracted);
    expect(JSON.stringify(rowsOf(cut))).toBe(JSON.stringify(rowsOf(whole)));
  });
  fc.assert(law, { seed: 1, numRuns: 8 });
});

test("statistics merge associatively, into those of the whole corpus", () => {
  const whole = counted([DOCUMENTS]);
  const law = fc.property(
    fc.integer({ min: 1, max: 59 }),
    fc.integer({ min: 60, max: 119 }),
    (first, second) => {
      const [a, b, c] = [
        [0, first],
        [first, second],
        [second, 120],
      ].map(([from, to]) =>
        pickTerms(
          counted([DOCUMENTS.slice(from, to)], { found: whole.boilerplate, firstRow: from, rows: 120 })
            .statistics,
        ),
      );
      expect(figuresOf(mergeStatistics([mergeStatistics([a, b]), c]))).toEqual(figuresOf(whole.statistics));
      expect(figuresOf(mergeStatistics([a, mergeStatistics([c, b])]))).toEqual(figuresOf(whole.statistics));
    },
  );
  fc.assert(law, { seed: 1, numRuns: 5 });
});

test("a word is stemmed once, however many partitions have it", () => {
  const termsOf = vi.spyOn(Analyser.prototype, "termsOf");
  const builder = new Builder();
  builder.expect(analysis);
  for (const document of keyed(NINE)) builder.add(analyse([document]));
  builder.arrange([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  builder.count({ analysis, settings });
  const words = termsOf.mock.calls.flat();
  termsOf.mockRestore();
  expect(words.sort()).toEqual([...new Set(NINE.flatMap(({ text }) => text.split(" ")))].sort());
});

test("a row's cells say where it has each term", () => {
  const text = "Knots\nA knot holds. See https://example.org/rope for rope.";
  const page = {
    id: "a/bowline.md",
    title: "2.1 Rigging",
    text,
    locator: "line",
    outline: [{ start: 0, end: 5 }],
  };
  const [row] = rowsOf(counted([keyed([{ ...page, metadata: '{"tags":["sailing"]}' }])]));
  const cells = Object.fromEntries(row.map(([term, cell]) => [term, cell & (COUNT | IN_TITLE | IN_HEADING)]));
  expect(cells).toMatchObject({
    2: 1,
    rig: IN_TITLE + 1,
    knot: IN_HEADING + 2,
    exampl: 0,
    rope: 1,
    "@bowlin": 1,
    ">sail": 1,
  });
});

test("a word that is folded in keeps its own form, whichever form the index had first", async () => {
  const texts = [...NINE, ...NINE, ...NINE].map(({ text }, i) => ({ id: `d${i}`, text: `${text} graphing` }));
  const index = await indexOf(texts);
  const added = ["graphs graphs graphs", "graph graph graph"].map((text) => ({ id: text, text }));
  expect((await index.add(added)).refitted).toBe(false);
  for (const { id } of added) expect(index.search(id.split(" ")[0], { mode: "keyword" }).hits[0].id).toBe(id);
});

const LARGE = mixedRecords(4500);

test.each([
  ["JSON Lines", { "a.jsonl": jsonLines(LARGE) }],
  ["CSV", { "a.csv": ["title,text", ...LARGE.map(({ title, text }) => `${title},"${text}"`)].join("\n") }],
  [
    "Markdown",
    Object.fromEntries(
      LARGE.slice(0, 2000).map(({ title, text }, i) => [`a/${i}.md`, `# ${title}\n${text}`]),
    ),
  ],
])("workers store for a large source of %s what one thread does", async (_, files) => {
  const folder = scratch(files);
  const [alone, shared] = await Promise.all(
    [1, 3].map(async (threads) => {
      const index = await openIndex(join(folder, `${threads}.db`));
      const { boilerplate, ...report } = await index.sync(join(folder, Object.keys(files)[0].split("/")[0]), {
        threads,
        dimensions: 8,
      });
      const db = openDatabase(index.path, { readonly: true });
      // These kinds of block are written before the solver runs, whose rounding depends on the number of threads.
      const checksums = db
        .prepare("SELECT checksum FROM blocks WHERE key >> 26 BETWEEN 1 AND 11")
        .pluck()
        .all();
      db.close();
      return { report, repeating: boilerplate.documents, checksums };
    }),
  );
  expect(shared).toEqual(alone);
});

test("a fault that a worker finds late in a file names its line, and changes nothing", async () => {
  const folder = scratch({ "a.jsonl": `${jsonLines(LARGE)}{"id": oops}\n` });
  const index = await indexOf(NINE);
  await expect(index.sync(join(folder, "a.jsonl"), { threads: 2 })).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringMatching(/a\.jsonl, line 4501: not valid JSON/),
  });
  expect(index.info().documents).toBe(9);
});
