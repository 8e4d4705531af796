import { inv, multiply, transpose } from "mathjs";
import { expect, test } from "vitest";
import { featureMaker } from "../../src/corpus/features.js";
import { IndexHandle } from "../../src/jobs/handle.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { scratch } from "../support/cli.js";
import { indexOf, ON_THIS_THREAD, subjectDocuments } from "../support/corpora.js";

const GRADES = { sea: 1, food: 3, sky: 8 };
const graded = (gradeOf, count = 90) =>
  subjectDocuments(count).map((one, i) => ({
    ...one,
    metadata: { ...one.metadata, grade: i < 60 ? gradeOf(one, i) : null },
  }));
const bySubject = ({ metadata }) => GRADES[metadata.subject];
const scored = async (documents, options = {}) =>
  (await indexOf(documents, {}, ":memory:", ON_THIS_THREAD)).score("grade", options);

test("the predictions are those of ridge regression in closed form", async () => {
  const index = await indexOf(graded(bySubject), {}, `${scratch()}/a.db`);
  const { predictions, rmse, baseline } = await index.score("grade");
  const handle = new IndexHandle(index.path, {});
  const [known, unknown] = [
    [0, 60],
    [60, 90],
  ].map((range) =>
    handle.read((snapshot) => {
      const documents = graded(bySubject)
        .slice(...range)
        .map(({ id }) => snapshot.numberOf(id));
      const { columns, rowStarts, columnIndices, values } = featureMaker(snapshot.wholeDocuments)(documents);
      return documents.map((_, i) => {
        const row = Array(columns).fill(0);
        for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) row[columnIndices[at]] = values[at];
        return row;
      });
    }),
  );
  handle.session.close();
  const kernel = multiply(known, transpose(known)).map((row, i) =>
    row.map((value, j) => value + (i === j ? 0.3 : 0)),
  );
  const alpha = multiply(
    inv(kernel),
    subjectDocuments(60).map((one) => bySubject(one) - 4),
  );
  const expected = multiply(multiply(unknown, transpose(known)), alpha).map((gain) =>
    Math.min(8, Math.max(1, 4 + gain)),
  );
  expect(predictions.map(({ value }) => value)).toEqual(expected.map((value) => expect.closeTo(value, 1)));
  expect([rmse < baseline / 3, baseline]).toEqual([true, expect.closeTo(Math.sqrt(26 / 3), 2)]);
});

test("predictions follow a change of unit and origin", async () => {
  const [plain, shifted] = [
    await scored(graded(bySubject)),
    await scored(graded((one) => 1990 + bySubject(one) / 10)),
  ];
  expect(shifted.predictions.map(({ value }) => 10 * (value - 1990))).toEqual(
    plain.predictions.map(({ value }) => expect.closeTo(value, 1)),
  );
});

test("random grades are not learnt, and a warning says so", async () => {
  const random = uniformStream(3);
  const { rmse, baseline, warnings } = await scored(graded(random));
  expect([rmse > 0.98 * baseline, warnings]).toEqual([true, [expect.stringContaining("no better")]]);
});

test("a condition narrows both sides, and a stand-in counts as missing", async () => {
  const documents = graded((one, i) => (i === 0 ? "n/a" : `${bySubject(one)},5`));
  const { predictions, examples } = await scored(documents, { where: "subject=sea" });
  expect([examples, predictions.length, predictions[0]]).toEqual([19, 11, { id: "sea-0", value: 1.5 }]);
});

test("each of `score` and `classify` points to the other", async () => {
  const index = await indexOf(graded(bySubject));
  await expect(index.score("subject")).rejects.toThrow(/classify/);
  expect((await index.classify("grade")).warnings).toEqual([expect.stringContaining("score()")]);
});

test("a text with no word of the examples is marked as a guess", async () => {
  const { predictions, warnings } = await scored([
    ...graded((one) => `${10 * bySubject(one)}%`),
    { id: "blank", text: "the qzx" },
  ]);
  expect(predictions.filter(({ guess }) => guess).map(({ id }) => id)).toEqual(["blank"]);
  expect(warnings).toEqual([expect.stringContaining("guesses: blank")]);
});
