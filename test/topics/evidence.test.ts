import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { wilsonInterval } from "../../src/topics/breakdown.js";
import { logLikelihood } from "../../src/topics/keyness.js";
import { scratch } from "../support/cli.js";
import { indexOf, openIndex, randomWords, subjectDocuments, SUBJECTS } from "../support/corpora.js";

const appended = (documents, textOf) =>
  documents.map((document, i) => ({
    ...document,
    text: `${document.text}. ${textOf(document.metadata.subject, i)}`,
  }));
const topicOn = ({ topics }, subject) => topics.find(({ documents }) => documents[0].id.startsWith(subject));

describe("a label", () => {
  test("is not taken over by the names of one long story", async () => {
    const story = "kenteris thanou tzekos iaaf athens motorcycle ".repeat(4);
    const index = await indexOf(
      appended(subjectDocuments(300), (subject, i) => (subject === "sea" && i < 30 ? story : "")),
    );
    const { terms } = topicOn(await index.topics({ count: 3 }), "sea");
    expect(terms.slice(0, 5).filter(({ term }) => !SUBJECTS.sea.includes(term))).toEqual([]);
  });

  test("has a phrase that its documents use, and no word twice", async () => {
    const index = await indexOf(
      appended(subjectDocuments(150), (subject) =>
        subject === "sky" ? "The Black Holes, in Iraq or Iraqi" : "",
      ),
    );
    const terms = topicOn(await index.topics({ count: 3 }), "sky").terms.map(({ term }) => term);
    expect(terms.filter((term) => /black|hole|iraq/.test(term)).sort()).toEqual(["black holes", "iraq"]);
  });

  test("has the size, coverage and coherence that its documents give by hand", async () => {
    const documents = subjectDocuments(120);
    const { topics, assignments } = await (await indexOf(documents)).topics({ count: 4, assign: true });
    const holds = ({ text }, word) => text.split(" ").includes(word);
    const share = (...words) =>
      documents.filter((one) => words.every((word) => holds(one, word))).length / 120;
    for (const { id, terms, size, coverage, coherence } of topics) {
      const own = documents.filter((one) =>
        assignments.some((other) => other.id === one.id && other.topic === id),
      );
      const words = terms.flatMap(({ term }) => term.split(" ")).slice(0, 10);
      const pairs = words.flatMap((a, i) =>
        words
          .slice(0, i)
          .map((b) =>
            share(a, b) === 0 ? -1 : Math.log(share(a, b) / share(a) / share(b)) / -Math.log(share(a, b)),
          ),
      );
      expect(size).toBe(own.length);
      expect(coverage).toBeCloseTo(
        own.filter((one) => words.slice(0, 5).some((word) => holds(one, word))).length / size,
        9,
      );
      expect(coherence).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 9);
    }
  });
});

test("typical documents are neither copies nor single words, and one topic lists them all", async () => {
  const copies = [1, 2, 3].map((i) => ({ id: `sea-copy${i}`, text: SUBJECTS.sea.join(" ") }));
  const scraps = SUBJECTS.sea.map((word) => ({ id: `sea-${word}`, text: word }));
  const index = await indexOf([...subjectDocuments(90), ...copies, ...scraps]);
  const { id, size, documents } = topicOn(await index.topics({ count: 3, documents: 30 }), "sea");
  expect(documents.filter((one) => one.id.includes("copy"))).toHaveLength(1);
  expect(documents.filter(({ excerpt }) => !excerpt.includes(" "))).toEqual([]);
  const { topics } = await index.topics({ count: 3, topic: id });
  expect([topics.length, size, topics[0].documents.length]).toEqual([1, 45, 45]);
  await expect(index.topics({ count: 3, topic: 4 })).rejects.toMatchObject({ code: "INVALID_OPTION" });
});

test("planted subjects are stable at their own number, and random words are told that they have no structure", async () => {
  const [planted, random] = [await indexOf(subjectDocuments(300)), await indexOf(randomWords(300))];
  const { counts, warnings } = await planted.compareTopics([2, 3, 8]);
  expect([counts.map(({ count }) => count), counts[1].stability, warnings]).toEqual([[2, 3, 8], 1, []]);
  expect(Math.max(counts[0].stability, counts[2].stability)).toBeLessThan(0.9);
  const chance = await random.topics({ stability: true });
  expect(chance.warnings).toEqual([expect.stringContaining("no topical structure")]);
  expect(Math.max(...chance.topics.map(({ stability }) => stability))).toBeLessThan(0.5);
});

test("a condition gives the topics of its documents alone", async () => {
  const kinds = ["whale krill plankton", "cargo tanker freight"];
  const index = await indexOf(
    appended(subjectDocuments(300), (subject, i) => (subject === "sea" ? kinds[i % 2] : "")),
  );
  const { topics, assignments } = await index.topics({ count: 2, where: "subject=sea", assign: true });
  expect([assignments.length, topics.map(({ size }) => size)]).toEqual([100, [50, 50]]);
  expect(topics.map(({ terms }) => /whale|krill/.test(terms[0].term + terms[1].term)).sort()).toEqual([
    false,
    true,
  ]);
  expect(await index.topics({ where: "subject=see" })).toEqual({
    topics: [],
    warnings: [expect.stringMatching(/No document meets.*sea/)],
  });
});

test("answers on something else fit no topic, and are still on the map", async () => {
  const index = await indexOf([
    ...subjectDocuments(90),
    ...["car park", "car park lighting"].map((text, i) => ({ id: `x${i}`, text })),
  ]);
  const { unassigned, assignments } = await index.topics({ count: 3, assign: true });
  expect([unassigned, assignments.at(-1)]).toEqual([2, { id: "x1", topic: null }]);
  expect((await index.map({ count: 3 })).points.find(({ id }) => id === "x1").topic).toBe(0);
});

test("spellings of a value are one group, a stand-in is off the scale, and chance is called chance", async () => {
  const index = await indexOf(
    randomWords(120).map((document, i) => ({
      ...document,
      metadata: { region: ["Québec", "quebec", "North"][i % 3], age: i < 9 ? "n/a" : 20 + (i % 2) },
    })),
  );
  const groupsBy = async (by) =>
    (await index.topics({ by })).by.groups.map(({ documents, offScale }) => [documents, offScale]);
  expect(await groupsBy("region")).toEqual([
    [80, undefined],
    [40, undefined],
  ]);
  expect((await groupsBy("age")).at(-1)).toEqual([9, true]);
  expect((await index.termsBy("region")).warnings).toEqual([expect.stringContaining("chance")]);
});

test("intervals and G² are SciPy's", () => {
  const close = (values) => values.map((value) => expect.closeTo(value, 6));
  // binomtest(k, n).proportion_ci(method="wilson")
  expect([...wilsonInterval(3, 10), ...wilsonInterval(0, 1), ...wilsonInterval(81, 263)]).toEqual(
    close([0.1077913, 0.6032219, 0.0, 0.7934507, 0.2552885, 0.3662096]),
  );
  // chi2_contingency(table, correction=False, lambda_="log-likelihood")
  expect([
    logLikelihood(8, 2, 3, 17),
    logLikelihood(10, 0, 0, 20),
    logLikelihood(120, 880, 75, 9925),
  ]).toEqual(close([12.5130537, 38.1908501, 342.0425498]));
});

test("a group's own words set it apart, and those that all use do not", async () => {
  const { groups } = await (
    await indexOf(subjectDocuments(150))
  ).termsBy("subject", {
    limit: 12,
    where: "year>2001",
  });
  expect(groups.map(({ documents }) => documents)).toEqual([40, 40, 40]);
  for (const { value, terms } of groups) {
    expect(terms.map(({ term }) => term).sort()).toEqual(SUBJECTS[value].toSorted());
    const held = Math.round(40 * terms[0].share);
    expect(terms[0]).toMatchObject({ score: logLikelihood(held, 40 - held, 0, 80), elsewhere: 0 });
  }
});

const day = (days) => new Date(Date.UTC(2021, 0, 4 + days)).toISOString();
test.each<[string, (i: number) => unknown, string[], number]>([
  ["a fortnight", (i) => day(i % 14), ["2021-01-04", "2021-01-05"], 14],
  ["half a year", (i) => day(i % 175), ["week of 2021-01-04", "week of 2021-01-11"], 25],
  ["a year", (i) => day(i * 1.2), ["2021-01", "2021-02"], 12],
  ["five years", (i) => day(i * 6), ["2021-Q1", "2021-Q2"], 20],
  ["twenty years", (i) => day(i * 24), ["2021", "2022"], 20],
  ["many numbers", (i) => i / 3, ["0 to <5", "5 to <10"], 20],
])("%s is put into bins that suit it", async (_, valueOf, first, count) => {
  const index = await indexOf(
    subjectDocuments(300).map((document, i) => ({ ...document, metadata: { when: valueOf(i) } })),
  );
  const { groups } = (await index.topics({ by: "when" })).by;
  expect([groups.slice(0, 2).map(({ value }) => value), groups.length]).toEqual([first, count]);
});

test("the table of topics follows its source through edits, and holds no formula", async () => {
  const folder = scratch();
  const records = subjectDocuments(60).map(({ id, text }) => ({ id, text, topic: "=1+1", tags: ["a", "b"] }));
  const index = await openIndex(join(folder, "a.db"));
  const save = () => {
    writeFileSync(join(folder, "a.jsonl"), records.map((record) => JSON.stringify(record)).join("\n"));
    return index.sync(join(folder, "a.jsonl"));
  };
  await save();
  records[3].text = "@SUM(ship) harbour";
  records.splice(10, 0, { ...records[0], id: "-empty", text: "" });
  records.reverse();
  await save();
  await index.export("topics", join(folder, "t.csv"), { count: 3 });
  const text = readFileSync(join(folder, "t.csv"), "utf8");
  const { data, meta } = Papa.parse<Record<string, string>>(text.trimEnd(), { header: true });
  expect([text[0], ...meta.fields]).toEqual(
    "\ufeff id title excerpt metadata.topic tags topic topic_label share_1 share_2 share_3".split(" "),
  );
  expect(data.map(({ id }) => id.replace(/^'/, ""))).toEqual(records.map(({ id }) => id));
  expect(data.flatMap(Object.values).filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);
  const { assignments } = await index.topics({ count: 3, assign: true });
  for (const row of data.filter(({ topic }) => topic !== "")) {
    expect(Number(row.topic)).toBe(assignments.find(({ id }) => id === row.id).topic);
    expect(Number(row.share_1) + Number(row.share_2) + Number(row.share_3)).toBeCloseTo(1, 4);
  }
  expect((await index.check()).ok).toBe(true);
});
