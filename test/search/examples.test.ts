import { lusolve } from "mathjs";
import { describe, expect, test } from "vitest";
import { withTeam } from "../../src/linalg/kernels/team.js";
import { csrFromDense } from "../../src/linalg/matrix/csr.js";
import { fromRows } from "../../src/linalg/matrix/dense.js";
import { multiplier } from "../../src/linalg/matrix/products.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { calibrate } from "../../src/predict/calibrate.js";
import { ridge } from "../../src/predict/ridge.js";
import { codeOf, documentsOf, ids, indexOf, randomWords, subjectDocuments } from "../support/corpora.js";

test("the ridge solves the normal equations, without the rows that are held out", () => {
  const random = uniformStream(1);
  const x = Array.from({ length: 12 }, () => [random(), random(), random()]);
  const y = x.map((_, i) => (i < 9 ? random() - 0.5 : NaN));
  const sum = (term) => x.slice(0, 9).reduce((total, row, i) => total + term(row, i), 0);
  const normal = [0, 1, 2].map((a) =>
    [0, 1, 2].map((b) => sum((row) => row[a] * row[b]) + (a === b ? 0.5 : 0)),
  );
  const expected = lusolve(
    normal,
    [0, 1, 2].map((a) => sum((row, i) => row[a] * y[i])),
  ) as number[][];
  const { values } = withTeam(1, false, (team) =>
    ridge(
      multiplier(csrFromDense(fromRows(x)), team),
      {
        rows: 12,
        columns: 1,
        values: Float32Array.from(y),
      },
      [0.5],
    ),
  );
  expect([...values]).toEqual(expected.map(([value]) => expect.closeTo(value, 2)));
});

test("calibration finds the chance behind its outcomes, and is never certain of a few", () => {
  const random = uniformStream(1);
  const chance = (margin) => 1 / (1 + Math.exp(1 - 4 * margin));
  const margins = Array.from({ length: 20_000 }, random);
  const fitted = calibrate(
    margins,
    margins.map((margin) => random() < chance(margin)),
  );
  for (const margin of [0.1, 0.5, 0.9]) expect(Math.abs(fitted(margin) - chance(margin))).toBeLessThan(0.02);
  expect(calibrate([0.5, 0.6, 0.7], [true, true, true])(0.9)).toBeLessThan(0.85);
});

describe("classify", () => {
  const labelled = (documents, labelOf) =>
    indexOf(documents.map((document, i) => ({ ...document, metadata: { theme: labelOf(document, i) } })));

  test("labels the rest from a few, whatever their letter case, and takes a blank for no label", async () => {
    const index = await labelled(subjectDocuments(150), ({ metadata: { subject } }, i) =>
      i < 12 ? subject : i < 15 ? subject.toUpperCase() : " ",
    );
    const { predictions, accuracy, baseline, classes, warnings } = await index.classify("theme");
    expect([predictions.length, accuracy, baseline, classes.length, warnings]).toEqual([
      135,
      1,
      1 / 3,
      3,
      [],
    ]);
    expect(
      predictions.filter(
        ({ id, label, confidence }) => !id.startsWith(label) || !(confidence > 0.5 && confidence < 1),
      ),
    ).toEqual([]);
  });

  test("has no confidence in a text that is like no labelled one", async () => {
    const strangers = ["car park", "car park lighting", ""].map((text, i) => ({ id: `x${i}`, text }));
    const index = await labelled(
      [...subjectDocuments(60), ...strangers],
      ({ metadata }) => metadata?.subject,
    );
    const { predictions, warnings } = await index.classify("theme");
    expect([predictions.filter(({ confidence }) => confidence > 0.1), warnings]).toEqual([
      [],
      [expect.stringMatching(/of the 3 unlabelled documents are like no labelled one/)],
    ]);
  });

  test("reports chance for labels that the text cannot tell, though it could learn them by heart", async () => {
    const { accuracy, predictions } = await (
      await labelled(randomWords(400), (_, i) => (i < 300 ? "ab"[i % 2] : null))
    ).classify("theme");
    expect(Math.abs(accuracy - 0.5)).toBeLessThan(0.1);
    expect(Math.max(...predictions.map(({ confidence }) => confidence))).toBeLessThan(0.75);
  });

  test.each([
    ["INVALID_INPUT", (_, i) => (i < 5 ? "only" : null)],
    ["LIMIT_EXCEEDED", (_, i) => `class ${i}`],
  ])("refuses a field that cannot be learnt: %s", async (code, labelOf) => {
    await expect((await labelled(subjectDocuments(210), labelOf)).classify("theme")).rejects.toMatchObject({
      code,
    });
  });
});

test("an unwanted example sends its like to the end, and every other document is ranked", async () => {
  const texts = {
    both: "ship harbour oven bread",
    sea: "ship harbour anchor",
    food: "oven bread flour",
    unwanted: "oven bread butter",
  };
  const index = await indexOf([...subjectDocuments(90), ...documentsOf(texts)]);
  const { hits } = index.similar("both", { unlike: "unwanted", limit: 999 });
  expect([hits.length, hits[0].id, hits.at(-1).id]).toEqual([92, "sea", expect.stringMatching(/^food/)]);
  expect([hits[0].score > 0.5, hits.at(-1).score < 0.5]).toEqual([true, true]);
  expect(codeOf(() => index.similar("both", { unlike: ["both"] }))).toBe("INVALID_OPTION");
});

test("a condition narrows similar and related, and changes no score", async () => {
  const index = await indexOf(subjectDocuments(60));
  const passes = ({ id }) => index.show(id).metadata.year === 2003;
  const all = index.similar("sea-3", { limit: 60 }).hits.filter(passes);
  expect(index.similar("sea-3", { where: "year=2003" }).hits).toEqual(all);
  const { related } = await index.related({ where: "year=2003" });
  expect([Object.keys(related).length, related["sea-3"].slice(0, all.length).map(({ id }) => id)]).toEqual([
    6,
    ids({ hits: all }),
  ]);
  expect(await index.related({ where: "year=1" })).toMatchObject({
    related: {},
    warnings: [expect.any(String)],
  });
});

test("near-duplicates are one set, even if each has more copies than a list of neighbours holds", async () => {
  const [first, second, ...others] = randomWords(40);
  const texts = [1, 2, 3].map((times) => `${first.text} `.repeat(times));
  const copies = [...texts, second.text].flatMap((text, n) =>
    Array.from({ length: 12 }, (_, i) => ({ id: `${n}/${i}`, text })),
  );
  const { groups } = await (await indexOf([...copies, ...others])).duplicates();
  expect(groups.map(({ length }) => length)).toEqual([36, 12]);
});

test("each set of near-duplicates is listed once, however large, with its titles", async () => {
  const [first, second, ...others] = randomWords(40);
  const copies = (of, count) =>
    Array.from({ length: count }, (_, i) => ({ id: `${of.id}/${i}`, title: "Same", text: of.text }));
  const index = await indexOf([...copies(first, 150), ...copies(second, 2), ...others]);
  const { groups, titles } = await index.duplicates();
  expect([groups.map(({ length }) => length), groups[1], titles["r1/0"]]).toEqual([
    [150, 2],
    ["r1/0", "r1/1"],
    "Same",
  ]);
  expect((await index.related({ limit: 1 })).related["r1/0"]).toEqual([
    { id: "r1/1", score: 1, title: "Same" },
  ]);
});
