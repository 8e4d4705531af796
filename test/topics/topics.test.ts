import { expect, test } from "vitest";
import { documentsOf, indexOf, NINE, PLAIN_COUNTS, subjectDocuments, SUBJECTS } from "../support/corpora.js";

test("planted subjects come out as topics, in real words, with their documents", async () => {
  const { topics, assignments, by } = await (
    await indexOf(subjectDocuments(300))
  ).topics({
    count: 3,
    assign: true,
    by: "subject",
  });
  const subjects = topics.map(({ terms }) =>
    Object.keys(SUBJECTS).find((name) => terms.every(({ term }) => SUBJECTS[name].includes(term))),
  );
  expect(subjects.toSorted()).toEqual(["food", "sea", "sky"]);
  expect(assignments.every(({ id, topic }) => id.startsWith(subjects[topic - 1]))).toBe(true);
  topics.forEach(({ share, documents }, j) => {
    expect(share).toBeCloseTo(1 / 3, 9);
    expect(documents.map(({ id }) => id.split("-")[0])).toEqual(Array(3).fill(subjects[j]));
    expect(by.groups.find(({ value }) => value === subjects[j]).shares[j]).toBe(1);
  });
});

test.each(["auto", "none"])(
  "numbers and stray letters make no topic terms, with language %s",
  async (language) => {
    const { topics } = await (await indexOf(subjectDocuments(90), { language })).topics({ terms: 100 });
    expect(topics.length).toBeGreaterThan(1);
    expect(topics.flatMap(({ terms }) => terms).filter(({ term }) => !/^[a-z]{2,}$/.test(term))).toEqual([]);
  },
);

test("a term is shown in its commonest spelling", async () => {
  const index = await indexOf(
    documentsOf({ a: "Policies, policies", b: "policy policies", c: "cafés", d: "cafés cafe" }),
  );
  expect((await index.topics()).topics.flatMap(({ terms }) => terms.map(({ term }) => term)).sort()).toEqual([
    "cafés",
    "policies",
  ]);
});

test("raw topics are the singular vectors", async () => {
  const [first, second] = (
    await (
      await indexOf(NINE, { ...PLAIN_COUNTS, dimensions: 2 })
    ).topics({
      raw: true,
      terms: 2,
    })
  ).topics;
  const weighted = (term, weight) => ({ term, weight: expect.closeTo(weight, 2) });
  expect(first).toMatchObject({
    terms: [weighted("system", 0.64), weighted("user", 0.4)],
    opposite: [],
    share: expect.closeTo(0.36, 3),
  });
  expect(second).toMatchObject({
    terms: [weighted("graph", 0.62), weighted("trees", 0.49)],
    opposite: [weighted("system", -0.17), weighted("eps", -0.14)],
  });
});

test("more topics than dimensions are lowered, and years come in order", async () => {
  const { topics, warnings, by } = await (
    await indexOf(subjectDocuments(60), { dimensions: 3 })
  ).topics({
    count: 9,
    by: "year",
  });
  expect([topics.length, warnings.length, by.ordered]).toEqual([3, 1, true]);
  expect(by.groups.map(({ value }) => Number(value))).toEqual(Array.from({ length: 10 }, (_, i) => 2000 + i));
});
