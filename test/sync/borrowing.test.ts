import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkCorpus } from "../../src/build/limits.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import {
  documentsOf,
  ids,
  indexOf,
  jsonLines,
  openIndex,
  subjectDocuments,
  SUBJECTS,
} from "../support/corpora.js";

const BACKGROUND = [
  ...subjectDocuments(90),
  {
    id: "secret-id",
    title: "Zanzibar",
    text: "ship sailor quixotic harbour",
    metadata: { owner: "confidential" },
  },
];
const FEW = documentsOf({
  boat: "The captain took the ship out on the tide, past Ravenna.",
  loaf: "Flour, butter and yeast make the dough.",
  star: "A comet in the telescope.",
});

async function lender(options = {}) {
  const folder = scratch();
  const [index, model] = [await indexOf(BACKGROUND, { dimensions: 3, ...options }), join(folder, "model.db")];
  await index.exportModel(model);
  return { folder, index, model };
}

async function vectorsOf(index, what = "documents") {
  const path = join(scratch(), "out.jsonl");
  await index.export(what, path);
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return Object.fromEntries(lines.map((line) => Object.values(JSON.parse(line))));
}

function expectPlacedBy(vectors, index, documents) {
  for (const { id, text } of documents)
    index.project(text).vector.forEach((value, j) => expect(vectors[id][j]).toBeCloseTo(value, 5));
}

describe("a model by itself", () => {
  test("holds no document's text, id or metadata", async () => {
    const bytes = readFileSync((await lender()).model, "latin1").toLowerCase();
    const found = ["secret-id", "sea-0", "zanzibar", "quixot", "confidential", "ship sailor", "harbour"];
    expect(found.filter((text) => bytes.includes(text))).toEqual(["harbour"]);
  });

  test("answers info, terms, project, raw topics and export terms as its index does", async () => {
    const { index, model } = await lender();
    const alone = await openIndex(model);
    const { singularValues, energy, terms, settings } = index.info();
    expect(alone.info()).toMatchObject({
      singularValues,
      energy,
      terms,
      settings,
      documents: 0,
      borrowed: { passages: 91 },
    });
    expect(alone.terms("ships").terms).toEqual(index.terms("ships").terms);
    expect(alone.project("oven and orbit")).toEqual(index.project("oven and orbit"));
    const raw = async (source) =>
      (await source.topics({ raw: true })).topics.map((topic) => ({ ...topic, documents: [] }));
    expect([(await raw(alone)).length, await raw(alone)]).toEqual([3, await raw(index)]);
    expect(await vectorsOf(alone, "terms")).toEqual(await vectorsOf(index, "terms"));
    expect([(await alone.check()).ok, alone.search("ship").hits]).toEqual([true, []]);
  });

  test("replaces an earlier model, and no other file; and a refit does not empty it", async () => {
    const { folder, index, model } = await lender();
    await index.exportModel(model);
    const other = await indexOf(FEW, {}, join(folder, "other.db"));
    const text = join(scratch({ "notes.md": "mine" }), "notes.md");
    for (const path of [other.path, text, folder])
      await expect(index.exportModel(path)).rejects.toMatchObject({ code: "UNWRITABLE" });
    expect([other.info().documents, readFileSync(text, "utf8")]).toEqual([3, "mine"]);
    const alone = await openIndex(model);
    await expect(alone.refit()).rejects.toMatchObject({ code: "EMPTY_CORPUS" });
    expect(alone.info().dimensions).toBe(3);
  });
});

describe("an index in a borrowed space", () => {
  test.each(["log-entropy", "tfidf", "count"])(
    "with %s weights, places a document as the lender would",
    async (weighting) => {
      const { index, model } = await lender({ weighting });
      expectPlacedBy(await vectorsOf(await indexOf(FEW, { model })), index, FEW);
    },
  );

  test("stands alone, finds by a word that only the model has, and by one that only it has", async () => {
    const { model } = await lender();
    const index = await indexOf(FEW, { model });
    rmSync(model);
    for (const mode of ["hybrid", "semantic"]) {
      const { hits, corrections } = index.search("sailor", { mode, explain: true });
      expect([hits[0].id, hits[0].score > 0.2, corrections]).toEqual(["boat", true, []]);
    }
    expect(index.search("sailor", { mode: "keyword" }).hits).toEqual([]);
    expect(ids(index.search("Ravenna"))[0]).toBe("boat");
    expect(index.search("sailorr").corrections).toEqual([]);
    expect(index.terms("sailor").terms.every(({ term }, i) => i > 4 || SUBJECTS.sea.includes(term))).toBe(
      true,
    );
  });

  test("never refits by itself, through small changes and large ones", async () => {
    const { index: source, model } = await lender();
    const index = await indexOf(FEW, { model });
    const many = subjectDocuments(300, 5);
    const late = documentsOf({ late: "lunar eclipse over Ravenna" });
    const reports = [await index.add(many), await index.add(late), await index.remove("boat")];
    expect(reports.map(({ refitted, borrowed }) => [refitted, borrowed])).toEqual(
      Array(3).fill([false, true]),
    );
    expectPlacedBy(await vectorsOf(index), source, [...many.slice(0, 9), ...late]);
    await index.remove([...many, ...late, FEW[1], FEW[2]].map(({ id }) => id));
    expect((await index.check()).documents).toBe(0);
    expect(await vectorsOf(index, "terms")).toEqual(await vectorsOf(source, "terms"));
  });

  test("keeps a word of the model when its last document goes, and erases its own", async () => {
    const { folder, model } = await lender();
    const food = subjectDocuments(90, 2).filter(({ metadata }) => metadata.subject === "food");
    const index = await indexOf([...food, FEW[0]], { model }, join(folder, "own.db"));
    const before = index.project("captain");
    await index.remove("boat");
    expect([index.project("captain"), (await index.check()).ok]).toEqual([before, true]);
    expect(readFileSync(index.path, "latin1").toLowerCase()).not.toContain("ravenna");
  });

  test("has topics of its own documents", async () => {
    const { model } = await lender();
    const two = subjectDocuments(60, 3).filter(({ metadata }) => metadata.subject !== "sky");
    const { assignments } = await (await indexOf(two, { model })).topics({ count: 2, assign: true });
    expect(new Set(assignments.map(({ id, topic }) => `${id.split("-")[0]} ${topic}`)).size).toBe(2);
    expect(new Set(assignments.map(({ topic }) => topic))).toEqual(new Set([1, 2]));
  });

  test("describes its documents by words that the model lacks", async () => {
    const { model } = await lender();
    const own = { law: "plaintiff verdict appeal statute jury", ward: "nurse patient surgeon dose fever" };
    const documents = Object.entries(own).flatMap(([subject, text]) =>
      text
        .split(" ")
        .map((word) => ({ id: word, text: `${text.replace(word, "")} report`, metadata: { subject } })),
    );
    const index = await indexOf(documents, { model });
    const subjectOf = ({ terms }) =>
      Object.keys(own).find((subject) => own[subject].includes(terms[0].term.split(" ")[0]));
    expect((await index.topics({ count: 2 })).topics.map(subjectOf).sort()).toEqual(["law", "ward"]);
    expect((await index.termsBy("subject")).groups.map(subjectOf).sort()).toEqual(["law", "ward"]);
  });

  test("says when the model covers little of new text", async () => {
    const { model } = await lender();
    const index = await openIndex();
    const strange = documentsOf({ law: "plaintiff verdict appeal statute ship" });
    expect((await index.add(subjectDocuments(60, 4), { model })).warnings).toEqual([]);
    for (const report of [await index.add(strange), await (await openIndex()).add(strange, { model })])
      expect(report.warnings).toEqual([expect.stringContaining("covers only 20% of the words")]);
    expect((await index.add(documentsOf({ more: "ship oven plaintiff orbit" }))).coverage).toBe(0.75);
  });

  test("takes no other settings but by a refit, which leaves the space and says so", async () => {
    const { model } = await lender({ minFrequency: 5 });
    const own = subjectDocuments(30, 6);
    const index = await indexOf(own, { model, dimensions: 3, language: "en" });
    for (const options of [{ dimensions: 2 }, { model, weighting: "tfidf" }])
      await expect(index.add(FEW, options)).rejects.toMatchObject({ code: "INVALID_OPTION" });
    expect((await index.refit()).warnings).toEqual([expect.stringContaining("left the borrowed space")]);
    expect(index.info()).toEqual((await indexOf(own)).info());
    expect((await index.add([], { model })).borrowed).toBe(true);
  });
});

test("the commands", () => {
  const folder = scratch({ "all.jsonl": jsonLines(BACKGROUND), "few.jsonl": jsonLines(FEW) });
  latentJson(folder, ["index", "all.jsonl", "--db", "all.db", "-k", "3"]);
  expect(latentJson(folder, ["export", "model", "--out", "models/m.db", "--db", "all.db"]).columns).toBe(3);
  expect(latent(folder, ["index", "few.jsonl", "--model", "none.db"]).stderr).toContain(
    "There is no model at none.db",
  );
  expect(latent(folder, ["index", "few.jsonl", "--model", "models/m.db"]).stdout).toContain(
    "The model is borrowed",
  );
  expect(latent(folder, ["info"]).stdout).toContain("borrowed from a fit of 91 passages");
  expect(ids(latentJson(folder, ["search", "oven"]))[0]).toBe("loaf");
  latentJson(folder, ["export", "site", "--out", "site", "--publish-sources"]);
  expect(latent(folder, ["topics", "--db", "models/m.db"]).stderr).toMatch(/^This file is a model[^\n]*\n$/);
  expect(latent(folder, ["index", "few.jsonl", "--model", "models"]).stderr).toContain(
    "There is no model at",
  );
  expect(latent(folder, ["export", "model", "--out", "m.csv"]).status).toBe(2);
  expect(latent(folder, ["refit"]).stderr).toContain("left the borrowed space");
});

test("a corpus that is too large for an index is pointed to Spark", () => {
  expect(() => checkCorpus({ passages: 1e7 + 1, words: 1, entries: 1 })).toThrow(/fitOnSpark/);
  expect(() => checkCorpus({ passages: 1, words: 1, entries: 1e8 }, 2 ** 30)).toThrow(/fitOnSpark/);
});

test("a model holds no word or spelling that only one document has, in however many passages", async () => {
  const visits = Array.from(
    { length: 60 },
    (_, i) => `Visit ${i} went well, and the garden was discussed at length.`,
  );
  const folder = scratch({
    "notes/one.md": ["Zqname has harbourings, harbourings.", ...visits, "Zqname again: harbourings."].join(
      "\n\n",
    ),
    ...Object.fromEntries([1, 2].map((i) => [`notes/${i}.md`, `The garden by harbour ${i}.`])),
  });
  latentJson(folder, ["index", "notes"]);
  latentJson(folder, ["export", "model", "--out", "model.db"]);
  const model = readFileSync(join(folder, "model.db"), "latin1");
  expect(model).toContain("garden");
  expect(model).not.toMatch(/zqname|harbourings/i);
});
