import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { latent, latentJson, scratch, writeFiles } from "../support/cli.js";
import {
  documentsOf,
  indexOf,
  jsonLines,
  ON_THIS_THREAD,
  openIndex,
  randomWords,
  subjectDocuments,
} from "../support/corpora.js";

const ALL = subjectDocuments(1600);
const subjectOf = (id) => id.split("-")[0];
const assigned = async (index) =>
  Object.fromEntries((await index.topics({ assign: true })).assignments.map(({ id, topic }) => [id, topic]));
/** Gives each subject's topics. */
function topicsBySubject(assignments) {
  const found = {};
  for (const [id, topic] of Object.entries(assignments)) (found[subjectOf(id)] ??= new Set()).add(topic);
  return found;
}
async function keeping(documents, count = 3, path = ":memory:", options = ON_THIS_THREAD) {
  const index = await indexOf(documents, {}, path, options);
  await index.editTopics({ keep: true, count });
  return index;
}

describe("kept topics", () => {
  test("are the topics that a fit shows", async () => {
    const index = await indexOf(ALL.slice(0, 200), {}, ":memory:", ON_THIS_THREAD);
    const outline = ({ topics, assignments }) => [
      topics.map(({ id, size, terms }) => [id, size, terms]),
      assignments,
    ];
    const fitted = await index.topics({ count: 5, assign: true });
    await index.editTopics({ keep: true, count: 5 });
    const kept = await index.topics({ assign: true });
    expect([outline(kept), kept.kept]).toEqual([outline(fitted), true]);
  });

  test("keep their names and documents through every kind of write, and take the new documents", async () => {
    const index = await keeping(ALL.slice(0, 1200), 5, join(scratch(), "a.db"), {});
    await index.editTopics({ name: { 2: "Second" } });
    let earlier = await assigned(index);
    const subjects = topicsBySubject(earlier);
    const writes = [
      () => index.add(ALL.slice(1200, 1201)),
      () => index.add(ALL.slice(1201, 1250)),
      () => index.update("sea-0", { metadata: { seen: true } }),
      () => index.add(ALL.slice(1250)),
      () => index.idle(),
      () => index.refit({ dimensions: 2, weighting: "tfidf" }),
    ];
    for (const write of writes) {
      await write();
      const now = await assigned(index);
      expect(now).toMatchObject(earlier);
      expect(topicsBySubject((earlier = now))).toEqual(subjects);
    }
    const other = await openIndex(index.path);
    expect([await assigned(other), other.info().keptTopics[1], (await other.check()).documents]).toEqual([
      earlier,
      { id: 2, name: "Second" },
      1600,
    ]);
  });

  test("outlast a write that replaces every document", async () => {
    const folder = scratch({ "a.jsonl": jsonLines(ALL.slice(0, 90)) });
    const run = (...args) => latentJson(folder, args);
    const bySubject = () =>
      topicsBySubject(
        Object.fromEntries(run("topics", "--assign").assignments.map(({ id, topic }) => [id, topic])),
      );
    run("index", "a.jsonl");
    run("topics", "--keep", "-n", "3");
    const before = bySubject();
    writeFiles(folder, { "a.jsonl": jsonLines(ALL.slice(91, 200)) });
    expect(run("index", "--prune")).toMatchObject({ removed: 90, added: 109 });
    expect(bySubject()).toEqual(before);
  });

  test("merge and split, and give no number out twice", async () => {
    const index = await keeping(ALL.slice(0, 150));
    const before = await assigned(index);
    await index.editTopics({ name: { 2: "Two" } });
    expect((await index.editTopics({ merge: [[1, 2]] })).topics).toEqual([{ id: 1, name: "Two" }, { id: 3 }]);
    const { topics, by, warnings } = await index.topics({ by: "subject" });
    expect(topics.map(({ id, size, mixed }) => [id, size, mixed?.length])).toEqual([
      [1, 100, 2],
      [3, 50, undefined],
    ]);
    expect([by.groups.map(({ shares }) => shares[1]), warnings]).toEqual([
      [0, 0, 0],
      [expect.stringMatching(/Topic 1 mixes/)],
    ]);
    const shares = (await index.topicShares("sea-0")).topics;
    expect([shares.map(({ id }) => id).sort(), shares[0].share + shares[1].share]).toEqual([
      [1, 3],
      expect.closeTo(1),
    ]);
    await index.editTopics({ split: [1] });
    const after = await assigned(index);
    expect(new Set(Object.keys(after).map((id) => `${before[id]} ${after[id]}`)).size).toBe(3);
    expect(index.info().keptTopics.map(({ id }) => id)).toEqual([1, 3, 4]);
  });

  test.each([
    [{ keep: true, count: 4 }, /keeps 3 topics already/],
    [{ merge: [[1, 2]], name: { 2: "Gone" } }, /No kept topic has the number 2/],
    [{ merge: [[1, 1]] }, /two or more/],
    [{ name: { 1: "Same", 2: "same" } }, /cannot both be named/],
    [{ forget: true, name: { 1: "One" } }, /keeps no topics yet/],
  ])("stay as they were after the refused edit %j", async (edit, message) => {
    const index = await keeping(ALL.slice(0, 60));
    const before = await index.topics({ assign: true });
    await expect(index.editTopics(edit)).rejects.toThrow(message);
    expect(await index.topics({ assign: true })).toEqual(before);
  });

  test("are a field, which pushes metadata of that name aside until they are forgotten", async () => {
    const index = await indexOf(ALL.slice(0, 90).map((one) => ({ ...one, metadata: { topic: "own" } })));
    expect((await index.editTopics({ keep: true, count: 3 })).warnings).toEqual([
      expect.stringContaining("metadata.topic"),
    ]);
    const [{ id }] = (await index.topicShares({ text: "A ship, a zebra and an okapi" })).topics;
    await index.editTopics({ name: { [id]: "At sea" } });
    await index.add([{ id: "sea-new", text: "The captain, the crew and the harbour" }]);
    const totals = [`topic=${id}`, "topic=at sea", { topic: id }, { topic: "At sea" }, "metadata.topic=own"];
    expect(totals.map((where) => index.list({ where }).total)).toEqual([31, 31, 31, 31, 90]);
    expect(index.search("ship", { mode: "keyword", facets: ["topic_name"] }).facets.topic_name).toMatchObject(
      [{ value: "At sea" }],
    );
    expect((await index.termsBy("topic")).groups).toHaveLength(3);
    expect((await index.topicShares({ text: "zebra okapi" })).topics).toEqual([]);
    await index.editTopics({ forget: true });
    expect([index.list({ where: "topic=own" }).total, index.fields()]).toEqual([90, ["id", "topic"]]);
  });

  test("say when the new text fits none of them, and only then", async () => {
    const index = await keeping(
      ALL.slice(0, 600).filter(({ id }) => !id.startsWith("sky")),
      2,
    );
    const later = (isSky) => ALL.slice(600, 900).filter(({ id }) => id.startsWith("sky") === isSky);
    expect([(await index.add(later(false))).warnings, (await index.topics()).warnings]).toEqual([[], []]);
    expect((await index.add(later(true))).warnings).toEqual([
      expect.stringContaining("100 of the 100 new documents"),
    ]);
    const { by, warnings } = await index.topics({ by: "subject" });
    expect([by.groups.at(-1), warnings]).toMatchObject([
      { value: "sky", documents: 0, unassigned: 100 },
      [expect.stringContaining("fits none")],
    ]);
    expect((await index.topics({ where: "topic!~*", count: 2 })).kept).toBeUndefined();
    await index.editTopics({ add: 1 });
    const stock = Array.from({ length: 30 }, (_, i) => ({ id: `na-${i}`, text: "N/A" }));
    expect([(await index.add(stock)).warnings, (await index.topics()).warnings]).toEqual([[], []]);
    expect([index.list({ where: "topic=3" }).total, index.show("sky-602").topic]).toEqual([100, { id: 3 }]);
  });

  test("are added only from a new subject, also one that a condition had left out", async () => {
    const early = ALL.slice(0, 300)
      .filter(({ id }) => !id.startsWith("sky"))
      .map(({ id, text }) => ({ id, text, early: true }));
    const index = await indexOf(
      [...early, { id: "stray", text: "comet", early: true }, ...ALL.slice(300, 450)],
      {},
      ":memory:",
      ON_THIS_THREAD,
    );
    const { warnings } = await index.editTopics({ keep: true, count: 2, where: { early: true } });
    expect(warnings).toEqual([expect.stringMatching(/^\d+ of the 150 new documents/)]);
    await index.editTopics({ add: 1 });
    const { sky, sea, food, stray } = topicsBySubject(await assigned(index));
    expect([[...sky], sea.size, food.size, [...stray]]).toEqual([[3], 1, 1, [null]]);
    await expect(index.editTopics({ add: 1 })).rejects.toThrow(/No topic can be added/);
  });

  test("do not take more text of the same kind for a new subject, though much of its words are rare", async () => {
    const random = uniformStream(5);
    const word = (subject) =>
      `${subject}${[...String(Math.floor(4000 ** random()))].map((digit) => "bcdfghklmn"[digit]).join("")}`;
    const all = Array.from({ length: 400 }, (_, i) => ({
      id: `d${i}`,
      text: Array.from({ length: 60 }, () => word("xyz"[i % 3])).join(" "),
    }));
    const index = await keeping(all.slice(0, 150));
    expect((await index.add(all.slice(150))).warnings).toEqual([]);
  });

  test("give a non-answer no topic, even if a topic uses its word", async () => {
    const documents = ALL.slice(0, 90).map(({ id, text }) => ({
      id,
      text: id.startsWith("sea") ? `${text}, you know` : text,
    }));
    const index = await keeping([...documents, { id: "old", text: "I don't know" }]);
    await index.add([{ id: "new", text: "Don't really know." }]);
    expect(await assigned(index)).toMatchObject({ old: null, new: null });
  });

  test("hold no word of a removed document, and no forgotten name", async () => {
    const index = await keeping(
      [...ALL.slice(0, 90), ...documentsOf({ a: "ship quokka", b: "mast quokka" })],
      3,
      join(scratch(), "a.db"),
    );
    await index.editTopics({ name: { 1: "wombat" } });
    await index.remove(["a", "b"]);
    await index.editTopics({ forget: true });
    expect(readFileSync(index.path, "latin1")).not.toMatch(/quokka|wombat/);
  });
});

test.each([
  ["English", ["No comment", "no comment.", "Not sure", "Prefer not to say"]],
  ["another language", ["Keine Angabe", "Weiss nicht"]],
])("repeated non-answers in %s make no topic", async (_, stock) => {
  const answers = Array.from({ length: 120 }, (_, i) => ({ id: `none-${i}`, text: stock[i % stock.length] }));
  const index = await indexOf(
    [...ALL.slice(0, 90), ...answers],
    { language: "en" },
    ":memory:",
    ON_THIS_THREAD,
  );
  const { assignments, repeated } = await index.topics({ count: 3, assign: true });
  const { none, ...subjects } = topicsBySubject(
    Object.fromEntries(assignments.map(({ id, topic }) => [id, topic])),
  );
  expect([
    [...none],
    Object.values(subjects)
      .flatMap((own) => [...own])
      .sort(),
  ]).toEqual([[null], [1, 2, 3]]);
  expect(repeated[0]).toEqual({ text: stock[0], documents: 60 });
});

test("one-word answers are topics, and neither pure subjects nor random words are said to be mixed", async () => {
  const words = Array.from({ length: 100 }, (_, i) => ({
    id: `w${i}`,
    text: ["price", "price", "price", "speed", "speed", `rare${i % 4}x`][i % 6],
  }));
  const topicsOf = async (documents, count) =>
    (await (await indexOf(documents, {}, ":memory:", ON_THIS_THREAD)).topics({ count })).topics;
  expect((await topicsOf(words, 2)).map(({ terms }) => terms[0].term)).toEqual(["price", "speed"]);
  for (const documents of [ALL.slice(0, 300), randomWords(300)])
    expect((await topicsOf(documents, 3)).filter(({ mixed }) => mixed)).toEqual([]);
});

describe("the command", () => {
  const LONG = `${"Ships sail on, and on. ".repeat(20)}The end.`;
  function indexed() {
    const markup = {
      id: "<i>id</i>",
      text: "<script>ship anchor mast tide deck crew voyage ocean island</script>",
      group: "<b>",
    };
    const folder = scratch({
      "a.jsonl": jsonLines([...ALL.slice(0, 90), { id: "long", text: LONG }, markup]),
    });
    latentJson(folder, ["index", "a.jsonl"]);
    return folder;
  }

  test("writes a report that needs nothing else, in which text stays text", () => {
    const folder = indexed();
    const flags = [
      "--keep",
      "-n",
      "2",
      "--name",
      "1=<u>One",
      "--by",
      "group",
      "--documents",
      "99",
      "--report",
      "r.html",
    ];
    expect(latentJson(folder, ["topics", ...flags]).topics[0].name).toBe("<u>One");
    const page = readFileSync(join(folder, "r.html"), "utf8");
    expect(page).toMatch(
      /mixes several subjects\.<[^]*1\. &lt;u&gt;One[^]*By group[^]*&lt;b&gt;[^]*Method[^]*Kept topics/,
    );
    expect(page).not.toMatch(/<(script|[iub])>|src=|href=|\0| --[a-z]+ /);
    expect(page).not.toContain(folder);
  });

  test("exports a short text whole, with its topic's name and the shares of the topics that exist", () => {
    const folder = indexed();
    latentJson(folder, ["topics", "--keep", "-n", "3", "--merge", "1,2", "--name", "1=Both"]);
    latentJson(folder, ["export", "topics", "--out", "t.csv"]);
    const table = readFileSync(join(folder, "t.csv"), "utf8");
    expect([table.includes(LONG), table.includes(",1,Both,"), /,share_1,share_3\n/.test(table)]).toEqual([
      true,
      true,
      true,
    ]);
  });

  test.each([
    ["--by", "mnth"],
    ["--where", "mnth=1"],
    ["--report", "r.txt"],
    ["--topic", "2"],
    ["--by", "year:fortnight"],
  ])("makes no edit if %s is wrong", (...slip) => {
    const folder = indexed();
    latentJson(folder, ["topics", "--keep", "-n", "3"]);
    expect(latent(folder, ["topics", "--merge", "1,2", ...slip]).status).not.toBe(0);
    expect(latentJson(folder, ["info"]).keptTopics).toHaveLength(3);
  });

  test.each([["topics"], ["terms"]])("%s refuses a second --by", (command) => {
    expect(latent(indexed(), [command, "--by", "year", "--by", "subject"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("'year' already"),
    });
  });

  test.each([
    ["m.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1\n"],
    ["m.csv", "1,2,3\n4,5,6\n7,8,10\n"],
    ["m.csv", "term,d1,d2\nhuman,1,0\nuser,0,1\n"],
  ])("points a matrix in %s to svd", (name, content) => {
    expect(latent(scratch({ [name]: content }), ["index", name]).stderr).toContain('"latent svd"');
  });
});
