import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkCorpus, checkFit } from "../../src/build/limits.js";
import { LatentIndex } from "../../src/index.js";
import { bytesIn, scratch } from "../support/cli.js";
import { codeOf, documentsOf, ids, indexOf, NINE, openIndex, subjectDocuments } from "../support/corpora.js";

const everything = async (index) => ({
  info: index.info(),
  hits: ["ship", "ovens planet", "the", "zebra"].map((query) => index.search(query, { explain: true })),
  topics: await index.topics({ assign: true }),
});

test("added documents are found at once, and a refit equals a fresh build", async () => {
  const index = await indexOf(NINE.slice(0, 5));
  await index.add(NINE.slice(5));
  expect(ids(index.search("graph")).slice(0, 3).sort()).toEqual(["m2", "m3", "m4"]);
  await index.refit();
  expect(index.info()).toEqual((await indexOf(NINE)).info());
});

test("a small change is folded in, new words included, until enough has changed", async () => {
  const index = await indexOf(subjectDocuments(100), { dimensions: 5 });
  const { singularValues } = index.info();
  expect(await index.add([{ id: "new", text: "zebra harbour anchor" }])).toMatchObject({
    added: 1,
    refitted: false,
  });
  expect(ids(index.search("zebra"))[0]).toBe("new");
  expect(index.search("harbour anchor", { mode: "semantic" }).hits[0]).toMatchObject({
    id: "new",
    score: expect.closeTo(1, 5),
  });
  expect(index.info()).toMatchObject({ singularValues, staleness: { passages: 1, share: 0.01 } });
  const more = subjectDocuments(10, 2).map((document) => ({ ...document, id: `more ${document.id}` }));
  expect(await index.add(more)).toMatchObject({ refitting: true });
  await index.idle();
  expect(index.info()).toMatchObject({ dimensions: 5, staleness: { passages: 0 } });
});

describe("a small part of the corpus", () => {
  const MEDICINE = "cancer tumour therapy patient clinic surgeon".split(" ");
  const medical = (i) => ({ id: `medical-${i}`, text: MEDICINE.filter((_, j) => j !== i % 6).join(" ") });

  test.each([1, 20])("on a new subject refits the model, if it comes in %i parts", async (parts) => {
    const index = await indexOf(subjectDocuments(600));
    for (let done = 0; done < 20; done += 20 / parts) {
      await index.add(Array.from({ length: 20 / parts }, (_, i) => medical(done + i)));
      await index.idle();
    }
    expect(MEDICINE).toContain(index.terms("cancer").terms[0]?.term);
  });

  test("on the old subjects does not, though each document has a word of its own", async () => {
    const index = await indexOf(subjectDocuments(600));
    const more = subjectDocuments(50, 2).map(({ text }, i) => ({ id: `${i}`, text: `${text} name${i}` }));
    const { refitted, refitting } = await index.add(more);
    expect([refitted, refitting]).toEqual([false, undefined]);
  });
});

test("any sequence of adds, updates and removes, then a refit, equals a fresh build", async () => {
  const word = fc.constantFrom(
    "ship",
    "Ships",
    "shipping",
    "oven",
    "ovens",
    "planet",
    "the",
    "zebra",
    "zèbra",
    "42",
    "ship-oven",
    "shipOven",
    "认证",
  );
  const id = fc.constantFrom("a", "b", "c", "sea-0", "food-1", "sky-2");
  const step = fc.record({ id, text: fc.option(fc.array(word).map((words) => words.join(" "))) });
  const law = fc.asyncProperty(
    fc.array(step, { minLength: 1, maxLength: 12, size: "max" }),
    async (steps) => {
      const model = new Map(subjectDocuments(70).map((document) => [document.id, document]));
      const index = await indexOf(model.values());
      for (const { id, text } of steps) {
        if (text !== null) await index.add([model.set(id, { id, text }).get(id)]);
        else if (model.delete(id)) await index.remove(id);
        await index.check();
      }
      const fresh = await indexOf(model.values());
      const byKeyword = (one) =>
        Object.fromEntries(
          one
            .rank("ships zebra 42 shipoven", { mode: "keyword", limit: 99 })
            .map((hit) => [hit.id, hit.score]),
        );
      expect(byKeyword(index)).toEqual(byKeyword(fresh));
      await index.refit();
      expect(await everything(index)).toEqual(await everything(fresh));
    },
  );
  await fc.assert(law, { seed: 1, numRuns: 25 });
});

test("removed text is gone from the results, the vocabulary and the file's bytes", async () => {
  const folder = scratch();
  const secrets = documentsOf({
    s1: "xylophones quokka harbours",
    s2: `${"xylophones ".repeat(9000)} quokka`,
  });
  const index = await indexOf([...subjectDocuments(400), ...secrets], {}, join(folder, "a.db"));
  const bytes = () => bytesIn(folder);
  expect([ids(index.search("quokka")).length > 0, bytes().includes("quokka")]).toEqual([true, true]);
  expect(await index.remove(["s1", "s2"])).toMatchObject({ removed: 2, refitted: false });
  expect(index.search("quokka xylophone")).toMatchObject({
    hits: [],
    unknownTerms: ["quokka", "xylophone"],
    suggestions: [],
  });
  expect(
    JSON.stringify([await index.topics({ terms: 999 }), await index.topics({ raw: true, terms: 999 })]),
  ).not.toMatch(/quokka|xylo/);
  expect(bytes()).not.toMatch(/quokka|xylophon|harbours/);
});

test("an index can be emptied and filled again", async () => {
  const index = await indexOf(NINE);
  await index.remove(NINE.map(({ id }) => id));
  expect([
    index.info().documents,
    index.search("graph").hits,
    (await index.topics()).topics,
    (await index.check()).ok,
  ]).toEqual([0, [], [], true]);
  await index.add(NINE);
  expect(index.info()).toEqual((await indexOf(NINE)).info());
});

test("settings stay until an option changes them", async () => {
  const index = await indexOf(NINE, { dimensions: 2, weighting: "tfidf", stopWords: ["Survey"] });
  await index.add([{ id: "x", text: "graph survey" }]);
  expect(index.info()).toMatchObject({ dimensions: 2, settings: { weighting: "tfidf" } });
  expect(index.project("survey").rareTerms).toEqual(["survey"]);
  await index.refit({ stopWords: [], dimensions: null });
  expect(index.info()).toEqual(
    (await indexOf([...NINE, { id: "x", text: "graph survey" }], { weighting: "tfidf" })).info(),
  );
});

test("when the language turns out to be another, the stored text is analysed again", async () => {
  const german = (i) => ({
    id: `d${i}`,
    text: `Die Kinder spielen heute vor den Häusern, während ihre Eltern in der Küche ${i} Kuchen backen.`,
  });
  const index = await indexOf([{ id: "first", text: "Die alten Häuser" }]);
  expect([index.info().language, ids(index.search("Haus", { exact: true }))]).toEqual(["en", []]);
  expect((await index.add(Array.from({ length: 30 }, (_, i) => german(i)))).language).toBe("de");
  expect(ids(index.search("Haus", { limit: 99 }))).toContain("first");
});

test("threads change nothing but rounding", async () => {
  const documents = subjectDocuments(45_000).map((document, i) => ({
    ...document,
    text: `${document.text} w${i % 500} Über${i % 7}`,
  }));
  const [one, three] = [
    await indexOf(documents, { threads: 1, dimensions: 3 }),
    await indexOf(documents, { threads: 3, dimensions: 3 }),
  ];
  const { terms, entries, singularValues } = one.info();
  expect(three.info()).toMatchObject({
    terms,
    entries,
    singularValues: singularValues.map((value) => expect.closeTo(value, 2)),
  });
  expect(three.rank("ship w77", { mode: "keyword" })).toEqual(one.rank("ship w77", { mode: "keyword" }));
  for (const { id, text } of [documents[5], documents[44_000]])
    expect(three.similar({ text }).hits[0]).toMatchObject({ id, score: 1 });
});

test.each([
  [
    "DUPLICATE_ID",
    [
      { id: "x", text: "a" },
      { id: "x", text: "a" },
    ],
    {},
  ],
  [
    "INVALID_INPUT",
    [
      { id: "x", text: "a" },
      { id: 7, text: "b" },
    ],
    {},
  ],
  ["INVALID_INPUT", [{ id: "x", text: "a", metadata: { n: 1n } }], {}],
  ["INVALID_OPTION", [{ id: "x", text: "a" }], { dimensions: 0 }],
  ["INVALID_OPTION", [{ id: "x", text: "a" }], { language: "klingon" }],
  ["INVALID_OPTION", { id: "x", text: "a" }, {}],
])("a write that fails with %s changes nothing", async (code, documents, options) => {
  const index = await indexOf(NINE);
  const before = await everything(index);
  await expect(index.add(documents, options)).rejects.toMatchObject({ code });
  expect(await everything(index)).toEqual(before);
});

test.each(["reading", "decomposing", "saving"])(
  "a write that is aborted while %s changes nothing",
  async (phase) => {
    const index = await indexOf(NINE, {}, join(scratch(), "a.db"));
    const [before, controller] = [await everything(index), new AbortController()];
    const onProgress = (progress) => {
      expect(index.info().documents).toBe(9);
      if (progress.phase === phase) controller.abort();
    };
    await expect(
      index.add(subjectDocuments(600), { onProgress, signal: controller.signal }),
    ).rejects.toMatchObject({ name: "AbortError" });
    expect(await everything(index)).toEqual(before);
  },
);

test("writers take turns, and an open index notices their commits", async () => {
  const path = join(scratch(), "a.db");
  const [reader, a, b] = [await openIndex(path), await openIndex(path), await openIndex(path)];
  expect(reader.search("graph").hits).toEqual([]);
  await Promise.all([a.add(NINE.slice(0, 3)), b.add(NINE.slice(3, 6)), a.add(NINE.slice(6))]);
  expect(reader.info().documents).toBe(9);
  await b.remove("m4");
  expect(ids(reader.search("minors", { mode: "keyword" }))).toEqual(["m3"]);
});

test("a writer that waits outlives a first build that fails, and closing lets it finish", async () => {
  const path = join(scratch(), "a.db");
  const [a, b] = [await openIndex(path), await openIndex(path)];
  const writes = [a.add([...subjectDocuments(2000), { id: "no text" }]), b.add(NINE)];
  b.close();
  expect((await Promise.allSettled(writes)).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect(a.info().documents).toBe(9);
});

test("a closed or missing index says so", async () => {
  const index = await indexOf(NINE);
  index.close();
  expect(codeOf(() => index.info())).toBe("INDEX_CLOSED");
  await expect(LatentIndex.open(join(scratch(), "none.db"), { create: false })).rejects.toMatchObject({
    code: "INDEX_MISSING",
  });
});

test("a job past a limit, or past the machine's memory, is refused with the setting to lower", () => {
  const fit = { passages: 1e6, terms: 2e5, entries: 1e8, dimensions: 256 };
  expect(codeOf(() => checkFit(fit, 2 ** 33))).toBe("no error");
  expect(() => checkFit(fit, 3 * 2 ** 30)).toThrow(/`dimensions`/);
  expect(codeOf(() => checkFit({ ...fit, dimensions: 1025 }, 2 ** 40))).toBe("LIMIT_EXCEEDED");
  expect(codeOf(() => checkCorpus({ passages: 1e7 + 1, words: 1, entries: 1 }, 2 ** 40))).toBe(
    "LIMIT_EXCEEDED",
  );
});
