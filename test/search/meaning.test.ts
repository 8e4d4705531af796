import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { RANKING } from "../../src/corpus/scoring/parameters.js";
import { latent, latentJson, root, scratch } from "../support/cli.js";
import { documentsOf, ids, indexOf, jsonLines, openIndex } from "../support/corpora.js";
import { NOTES, QUESTIONS, UNANSWERABLE } from "../support/notes.js";

const strongIds = ({ hits }) => ids({ hits: hits.filter(({ weak }) => !weak) });
const relativesIn = (index, query: string, options = {}) =>
  index.search(query, { explain: true, ...options }).hits.flatMap(({ explanation }) => explanation.related);

describe("on the judged notes", () => {
  /** The names of the figures that fall short. */
  async function shortfalls() {
    const index = await indexOf(NOTES);
    const answers = QUESTIONS.map(({ text, answer }) => {
      const { hits } = index.search(text);
      return { rank: 1 + hits.findIndex(({ id }) => id === answer), isStrong: hits[0]?.weak === false };
    });
    const mean = (values: (number | boolean)[]) =>
      values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;
    const meets = {
      rank: mean(answers.map(({ rank }) => rank && 1 / rank)) >= 0.88,
      strong: mean(answers.filter(({ rank }) => rank === 1).map(({ isStrong }) => isStrong)) >= 0.83,
      silent: mean(UNANSWERABLE.map((text) => strongIds(index.search(text)).length === 0)) >= 0.9,
    };
    return Object.keys(meets).filter((name) => !meets[name]);
  }

  test("most questions find their note first and strongly, and the others have no strong hit", async () => {
    expect(await shortfalls()).toEqual([]);
  });

  test.each([
    ["relatedWords", "weight", 0.05, "rank"],
    ["relatedWords", "zeroAt", 0.8, "rank"],
    ["hybrid", "latentShare", 1, "rank"],
    ["relevance", "weak", 0.1, "silent"],
    ["relevance", "weak", 0.5, "strong"],
    ["relevance", "relatedWordPower", 10, "strong"],
  ])("%s.%s of %s spoils the figure %s", async (group, name, value, figure) => {
    const before = RANKING[group][name];
    onTestFinished(() => void (RANKING[group][name] = before));
    RANKING[group][name] = value;
    expect(await shortfalls()).toContain(figure);
  });
});

describe("a related word", () => {
  test("is found, marked and explained", async () => {
    const [hit] = (await indexOf(NOTES)).search("physician", { explain: true }).hits;
    expect(hit).toMatchObject({ id: "checkup", weak: false, byMeaning: true });
    expect(hit.highlights.map(([start, end]) => hit.snippet.slice(start, end))).toEqual(["doctor"]);
    expect(hit.explanation!.related).toEqual([{ term: "doctor", for: "physician" }]);
  });

  test("ranks below the typed word, however often it is used", async () => {
    const typed = `${NOTES.map(({ text }) => text.slice(20, 50)).join(" ")} The physician was away.`;
    const index = await indexOf([...NOTES, ...documentsOf({ typed, related: "Doctor, doctor, doctor." })]);
    const found = ids(index.search("physician"));
    expect([found[0], found.includes("related")]).toEqual(["typed", true]);
  });

  test.each([
    ["a quoted word", '"physician" visit', {}],
    ["a name", "visit the Physician", {}],
    ["a name by itself", "John Physician", {}],
    ["a number", "dozen", {}],
    ["keyword mode", "physician sleep", { mode: "keyword" }],
    ["semantic mode", "physician sleep", { mode: "semantic" }],
  ])("does not stand in for %s", async (_, query, options) => {
    const words = relativesIn(await indexOf(NOTES), query, options).map((relative) => relative.for);
    expect(words.filter((word) => ["physician", "dozen"].includes(word))).toEqual([]);
  });

  test("is not excluded with the word", async () => {
    expect(ids((await indexOf(NOTES)).search("blood -physician"))[0]).toBe("checkup");
  });

  test.each([
    ["cold", "hot"],
    ["buy", "sell"],
    ["cat", "goat"],
    ["python", "old"],
  ])("is never an opposite or a stranger: %s and %s", async (word, other) => {
    const index = await indexOf(documentsOf({ other, filler: "Lessons are on Wednesday." }));
    expect(relativesIn(index, word)).toEqual([]);
  });
});

test("a stop word decides between two notes", async () => {
  const index = await indexOf(
    documentsOf({ on: "Switch the alarm on.", off: "Switch the alarm off.", other: "Feed the cat." }),
  );
  for (const word of ["on", "off"]) expect(ids(index.search(`switch alarm ${word}`))[0]).toBe(word);
});

describe("relevance", () => {
  test("is not raised by a shared stem, but by an inflection", async () => {
    const index = await indexOf(NOTES);
    expect(strongIds(index.search("appendicitis"))).toEqual([]);
    expect(strongIds(index.search("appending"))).toEqual(["backup"]);
  });

  test("never makes a document weak that holds every word, however long it is", async () => {
    const padding = "The tide came in over the sand. ".repeat(3000);
    const folder = scratch({ "long.txt": `A walrus slept. ${padding}\n\n${padding} A zebra ate marzipan.` });
    const index = await indexOf([...NOTES, { id: "record", text: `walrus ${padding} zebras marzipan` }]);
    await index.sync(join(folder, "long.txt"));
    expect(strongIds(index.search("walrus zebra marzipan"))).toHaveLength(2);
  });

  test("falls with each word that the index lacks, and minRelevance cuts by it", async () => {
    const index = await indexOf(NOTES);
    const falling = ["lentil soup", "lentil soup goulash", "soup goulash gazpacho"].map(
      (query) => index.search(query).hits.find(({ id }) => id === "soup")!.relevance,
    );
    expect(falling.map((value, i) => value < (falling[i - 1] ?? 1.01))).toEqual([true, true, true]);
    const { hits } = index.search("bank card");
    const kept = hits.filter(({ relevance }) => relevance >= 0.3);
    expect([kept.length > 0, kept.length < hits.length]).toEqual([true, true]);
    expect(index.search("bank card", { minRelevance: 0.3 }).hits).toEqual(kept);
    expect(ids({ hits: index.rank("bank card", { minRelevance: 0.3 }) })).toEqual(ids({ hits: kept }));
  });

  test("the command says first that it has no answer, and JSON keeps the weak hits", () => {
    const folder = scratch({ "notes.jsonl": jsonLines(NOTES) });
    latentJson(folder, ["index", "notes.jsonl"]);
    const { stdout, stderr } = latent(folder, ["search", "best pizza recipe"]);
    expect(stderr).toMatch(/^No document answers this well\.\n.*pizza, recipe/);
    expect(stdout).toMatch(/^Weak hits.*\n {2}bread {2}Bread\n/);
    expect(latentJson(folder, ["search", "best pizza recipe"]).hits[0]).toMatchObject({ weak: true });
    expect(latent(folder, ["search", "physician", "--explain"]).stdout).toContain("doctor, for physician");
  });
});

describe("alike documents", () => {
  test("only a copy scores 1", async () => {
    const index = await indexOf([
      ...NOTES,
      ...documentsOf({
        once: "I was charged once",
        copy: "I was charged once!",
        other: "I have a charge I did not make",
        turned: "Once I was charged",
      }),
    ]);
    for (const hits of [index.similar("once").hits, (await index.related()).related.once]) {
      expect(hits.slice(0, 3).map(({ id, score }) => [id, score])).toEqual([
        ["copy", 1],
        ["turned", 0.99],
        ["other", expect.toSatisfy((score) => score < 0.9)],
      ]);
    }
    expect(index.similar({ text: "i was charged once" }).hits[0].score).toBe(1);
  });

  test("a sign makes a difference, and a copy is not crowded out by texts with the same stems", async () => {
    const texts = {
      a: "The cellar is 5 degrees",
      b: "The cellar is -5 degrees",
      c: "The cellar is 7 degrees",
    };
    const index = await indexOf([...NOTES, ...documentsOf({ ...texts, z: "the cellar is 5 degrees!" })]);
    const { related } = await index.related({ limit: 1 });
    expect([related.a, related.b[0].score]).toEqual([[{ id: "z", score: 1 }], 0.99]);
    expect(index.similar("a", { limit: 1 }).hits).toMatchObject([{ id: "z", score: 1 }]);
  });

  test("need no word in common, unless the vectors are off", async () => {
    const documents = [...NOTES, { id: "new", text: "Attorney: testament, inheritance" }];
    expect(ids((await indexOf(documents)).similar("new"))[0]).toBe("lawyer");
    expect(ids((await indexOf(documents, { wordVectors: "none" })).similar("new"))).toEqual([]);
  });
});

describe("a user's own words", () => {
  const GERMAN = documentsOf({ arzt: "Der Arzt kommt morgen.", auto: "Das Auto steht im Hof." });
  const VECTORS = "Arzt 0.9 0.1 0\nmediziner 0.8 0.2 0.05\nauto 0 0.1 0.9\nhof 0.1 -0.9 0\n";

  test.each([
    ["GloVe", VECTORS],
    ["word2vec and fastText", `4 3\n${VECTORS.replaceAll("\n", " \r\n")}`],
  ])("vectors as %s write them outlast their file and a refit", async (_, text) => {
    const folder = scratch({ "words.vec": text });
    const path = join(folder, "a.db");
    (await indexOf(GERMAN, { language: "de", wordVectors: join(folder, "words.vec") }, path)).close();
    rmSync(join(folder, "words.vec"));
    const index = await openIndex(path);
    await index.refit();
    expect(relativesIn(index, "Mediziner")).toEqual([{ term: "arzt", for: "mediziner" }]);
    await index.refit({ wordVectors: "none" });
    expect([index.info().wordVectors, index.search("Mediziner").hits]).toEqual(["none", []]);
  });

  test.each([
    ["wordVectors", "arzt 1 2 3\nauto 1 2\n", /line 2/],
    ["wordVectors", "", /no word vectors/],
    ["synonyms", "tv, television\nradio\n", /line 2/],
    ["synonyms", '{"pto": ["holiday", "leave"]}', /line 1/],
    ["synonyms", "# Nothing yet\n", /no synonyms/],
  ])("a malformed file of %s names its fault, and changes nothing", async (option, text, message) => {
    const index = await indexOf(GERMAN);
    const before = index.info();
    const path = join(scratch({ "list.txt": text }), "list.txt");
    await expect(index.add([{ id: "x", text: "x" }], { [option]: path })).rejects.toThrow(message);
    expect(index.info()).toEqual(before);
  });

  test("synonyms follow Solr's rules, and need no refit", async () => {
    const index = await indexOf(NOTES);
    const synonyms = [
      "# Ours",
      "",
      "WLAN, wireless network, wifi # at home",
      "pto => days off, holiday",
      "bruno => rex",
    ];
    expect((await index.add([], { synonyms })).refitted).toBe(false);
    for (const query of ["wlan", "wireless networks"]) expect(strongIds(index.search(query))[0]).toBe("wifi");
    expect(strongIds(index.search("PTO"))).toEqual(["holiday"]);
    expect([ids(index.search("bruno"))[0], ids(index.search("rex"))]).toEqual(["dog", []]);
    expect(index.search("wlan", { mode: "keyword" }).hits).toEqual([]);
  });

  test("an exported model has none of them", async () => {
    const folder = scratch({ "words.vec": VECTORS });
    const index = await indexOf(NOTES, { synonyms: ["a1, b2"], wordVectors: join(folder, "words.vec") });
    await index.exportModel(join(folder, "model.db"));
    const model = await openIndex(join(folder, "model.db"));
    expect(model.info()).toMatchObject({ synonyms: 0, wordVectors: "english" });
  });

  test("a kept word joins the model", () => {
    const records = ["Call IT about the screen", "IT has new laptops", "The screen is new"];
    const folder = scratch({ "a.jsonl": jsonLines(records.map((text, id) => ({ id, text }))) });
    const isPlaced = () => latentJson(folder, ["project", "IT"]).vector.some(Boolean);
    latentJson(folder, ["index", "a.jsonl", "--keep-words", "IT"]);
    expect(isPlaced()).toBe(true);
    expect(latent(folder, ["index", "--keep-words", "it who"]).stderr).toContain("single words");
    latentJson(folder, ["index", "--keep-words", ""]);
    expect(isPlaced()).toBe(false);
  });
});

test("the package's English takes at most 6 MB, with its licences", () => {
  const folder = join(root, "dist/english");
  const files = readdirSync(folder);
  expect(files).toContain("LICENCES.txt");
  expect(files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThan(6e6);
});
