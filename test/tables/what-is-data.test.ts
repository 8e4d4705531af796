import { describe, expect, test } from "vitest";
import { toRows } from "../../src/linalg/matrix/dense.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { applyPca, pca, pcaFile } from "../../src/tables.js";
import type { ReadOptions } from "../../src/tables/input/dataset.js";
import { readDataset } from "../../src/tables/input/read.js";
import { range, sum, toDense } from "../../src/tables/stats/data.js";
import { median, shuffled } from "../../src/tables/stats/distributions.js";
import { columnsOf } from "./reference.js";
import { covariance, expectFailure, expectNear, noise, saved } from "./support.js";

const csv = (rows) => `${rows.map((cells) => cells.join(",")).join("\n")}\n`;
async function read(rows, options: ReadOptions = {}) {
  const dataset = await readDataset(saved(csv(rows)), options);
  return { ...dataset, cells: toRows(toDense(dataset.values)) };
}

const round = (value: number, decimals = 2) => Number(value.toFixed(decimals));
const HEAD = ["height", "weight", "pulse", "reach"];
const DATA = noise(1, 24, 4).map((z) => z.map((value, j) => round(50 + 10 * j + 9 * value, 1)));
const ratings = (seed: number, rows: number, columns: number) =>
  noise(seed, rows, columns).map((z) => z.map((value) => Math.max(1, Math.min(5, Math.round(3 + value)))));
const ITEMS = ["Q1", "Q2", "Q3", "Q4"];
const ANSWERS = ratings(2, 60, 4);

describe("the first row", () => {
  test.each([
    [
      [1, 2],
      [2, 4.5],
      [3, 1],
    ],
    [
      [1, 2, 3],
      [4, 5, 6],
      [7, 8, 10],
    ],
    [
      ["x", 1, 2],
      ["y", 2, 4.5],
      ["z", 3, 1],
    ],
    [
      ["Agree", "Neutral"],
      ["Disagree", "Neutral"],
      ["Agree", "Agree"],
    ],
  ])("%j is data", async (...rows) => expect((await read(rows)).cells).toHaveLength(3));

  test.each([[[0, 1, 2, 3]], [[2019, 2020, 2021, 2022]], [[51.5, 60.2, "n.d.", 50]]])(
    "%j is asked about",
    async (first) => {
      await expectFailure(
        read([first, ...DATA]),
        "AMBIGUOUS_INPUT",
        /line 1.*`header: true`.*`header: false`/,
      );
      expect((await read([first, ...DATA], { header: true })).cells).toEqual(DATA);
    },
  );
});

test("a first answer of 1, 2, 3, 4, 5 is not taken for a header", () =>
  expectFailure(
    read([["P0", 1, 2, 3, 4, 5], ...ratings(5, 30, 5).map((cells, i) => [`P${i + 1}`, ...cells])]),
    "AMBIGUOUS_INPUT",
  ));

test("a class is one in any letter case", async () => {
  const rows = ["Setosa", "setosa ", "Aa", "AA"].map((name, i) => [name, ...DATA[i]]);
  expect((await read([["kind", ...HEAD], ...rows], { classify: "kind" })).classes).toEqual([
    "Setosa",
    "Setosa",
    "Aa",
    "AA",
  ]);
});

describe("summary rows", () => {
  const of = (statistic) => (rows) => columnsOf(rows).map((x) => round(statistic(x)));
  const [total, mean, sd] = [sum, (x) => sum(x) / x.length, (x) => Math.sqrt(covariance(x, x))].map(of);
  const [least, most, middle] = [(x) => Math.min(...x), (x) => Math.max(...x), median].map(of);
  const [a, b, c] = [DATA.slice(0, 5), DATA.slice(5, 15), DATA.slice(15)];

  test.each(
    Object.entries({
      "a total in the middle": [...a, total(DATA), ...b, ...c],
      "before each group": [total(DATA), ...[a, b, c].flatMap((rows) => [total(rows), ...rows])],
      nested: [...a, total(a), ...b, total(b), total([...a, ...b]), ...c, total(c), total(DATA)],
      "a total with a rate in it": [...DATA, total(DATA).with(2, 70)],
    }),
  )("with no label: %s", async (_, rows) => expect((await read([HEAD, ...rows])).cells).toEqual(DATA));

  test.each([
    ["at the top", [mean(DATA), sd(DATA), ...DATA], [2, 3]],
    [
      "after each group",
      [a, b, c].flatMap((rows) => [...rows, mean(rows), sd(rows)]),
      [7, 8, 19, 20, 30, 31],
    ],
    ["below an empty line", [...DATA, [], least(DATA), most(DATA), middle(DATA)], [27, 28, 29]],
    ["sums of unrounded data", [...DATA, total(DATA).map((value) => round(value + 0.3, 1))], [26]],
    ["with a blank", [...DATA, mean(DATA).with(0, "" as never)], [26]],
  ])("other statistics with no label stop the run, and their lines settle it: %s", async (_, rows, lines) => {
    await expectFailure(
      read([HEAD, ...rows]),
      "AMBIGUOUS_INPUT",
      new RegExp(`dropLines: \\[${lines.join(", ")}\\]`),
    );
    expect((await read([HEAD, ...rows], { dropLines: lines })).cells).toEqual(DATA);
  });

  const named = DATA.map((cells, i) => [`firm${i}`, ...cells]);

  test("a label and values that agree are certain", async () => {
    const foot = Object.entries({ Total: total, Mean: mean, SD: sd, Min: least, Median: middle, Max: most });
    const rows = [...named, ...foot.map(([label, statistic]) => [label, ...statistic(DATA)])];
    expect((await read([["firm", ...HEAD], ...rows])).cells).toEqual(DATA);
  });

  test.each([0, 3, 23])("a firm called Total, in row %i, is never dropped unasked", async (row) => {
    const rows = [["firm", ...HEAD], ...named.with(row, ["Total", ...DATA[row]])];
    await expectFailure(read(rows), "AMBIGUOUS_INPUT", new RegExp(`line ${row + 2} \\(Total\\).*allRows`));
    expect((await read(rows, { allRows: true })).cells).toEqual(DATA);
  });

  test("a total whose other cells are rates, which is named by its label", async () => {
    const rows = DATA.map((cells, i) => [
      `s${i}`,
      1000 * cells[0] + i,
      700 * cells[1] + i,
      ...cells.slice(2),
      cells[0] / 9,
      cells[1] / 7,
    ]);
    const whole = [
      "Nation",
      ...[1, 2].map((j) => sum(rows.map((cells) => Number(cells[j])))),
      71,
      78,
      5.5,
      8.4,
    ];
    const { cells, warnings } = await read([["state", ..."abcdef"], ...rows.toSpliced(9, 0, whole)]);
    expect([cells.length, warnings]).toEqual([24, [expect.stringContaining("line 11 (Nation)")]]);
  });

  test("a label may stand in a column of numbers", async () => {
    const labelled = (rows, label) => [...rows, total(rows).with(0, label)];
    const rows = [
      mean(DATA).with(0, "Mean" as never),
      ...labelled(a, "A Total"),
      ...labelled(b, "B Total"),
      ...labelled(c, "C Total"),
    ];
    expect((await read([HEAD, ...rows])).cells).toEqual(DATA);
  });

  test("South Dakota may come last", async () => {
    expect(
      (
        await read([
          ["state", ...HEAD],
          ...a.map((cells, i) => [["IA", "KS", "ND", "NE", "SD"][i], ...cells]),
        ])
      ).cells,
    ).toEqual(a);
  });

  test("are no gaps in a running number, and keep the rows' own numbers", async () => {
    const rows = DATA.map((cells, i) => [101 + i, ...cells]).toSpliced(5, 0, [515, ...total(a)]);
    const { cells, rowNumbers, rowNames } = await read([["no.", ...HEAD], ...rows]);
    expect(cells).toEqual(DATA);
    expect([rowNumbers![5], rowNames![5]]).toEqual([7, "106"]);
  });

  test("a label makes less arithmetic enough, but not none", async () => {
    const rows = [
      ["x", 1, 5],
      ["y", 2, 3],
      ["North total", 3, 8],
      ["SD", 4, 4],
      ["z", 7, 1],
    ];
    expect((await read([["state", "a", "b"], ...rows])).rowNames).toEqual(["x", "y", "SD", "z"]);
  });

  test.each(
    Object.entries({
      ratings: ratings(3, 3000, 4),
      "sparse counts": noise(4, 2000, 6).map((z) => z.map((value) => Math.max(0, Math.floor(value)))),
      "a line": range(21).map((i) => [0.37 * i, 1.1 + 0.74 * i, 5 - 0.11 * i].map((value) => round(value))),
      "a grid": range(25).map((i) => [1.25 * (i % 5), 0.75 * Math.floor(i / 5)]),
      "a sum of two rows": [a[0], a[1], total(a.slice(0, 2)), a[2]],
      "repeated rows": a.flatMap((cells) => [cells, cells, cells, cells]),
    }),
  )("%s holds none", async (_, rows) => {
    expect((await read([rows[0].map((_, j) => `v${j}`), ...rows])).cells).toHaveLength(rows.length);
  });
});

describe("columns that measure nothing", () => {
  const order = shuffled(uniformStream(1), 24);
  const beside = (name: string, value, options = {}) =>
    read([[...HEAD, name], ...DATA.map((cells, i) => [...cells, value(i)])], options);

  test.each([
    ["id", (i) => 5001 + i],
    ["id", (i) => 24 - i],
    ["id", (i) => 1 + i + Math.floor(i / 6)],
    ["id", (i) => 10 * i],
    ["id", (i) => 100 + order[i]],
    ["date", (i) => 45352.4 + order[i] / 7],
    ["date", (i) => 41000 + 30 * i + (i % 2)],
    ["date", (i) => 1709287200 + 977 * order[i]],
    ["date", (i) => 1709287200000 + 977123 * order[i]],
    ["date", (i) => 20240301 + 100 * (i % 5)],
  ])("%s, if its name agrees, and otherwise the run stops: %s", async (reason, value) => {
    const name = reason === "id" ? "subject" : "date";
    expect((await beside(name, value)).setAside).toEqual([{ column: name, reason }]);
    await expectFailure(beside("age", value), "AMBIGUOUS_INPUT", /column age .*`exclude`.*`columns`/);
    expect((await beside("age", value, { columns: ["*", "age"] })).variables).toEqual([...HEAD, "age"]);
    expect((await beside("age", value, { exclude: ["age"] })).variables).toEqual(HEAD);
  });

  test.each([
    ["salary", (i) => 38000 + 431 * order[i] + i],
    ["population", (i) => 1.3e9 + 7.1e6 * i + i * i],
    ["age", (i) => 20 + Math.floor(i / 3)],
    ["Duration", (i) => 300 + 17 * order[i] + i],
  ])("%s is a variable", async (name, value) => expect((await beside(name, value)).setAside).toEqual([]));

  test("ranks are variables", async () => {
    const ranks = [1, 2, 3].map((seed) => shuffled(uniformStream(seed), 24));
    expect((await read([HEAD.slice(1), ...columnsOf(ranks)])).setAside).toEqual([]);
  });

  test.each([
    [[["Duration__in_seconds_", "Progress", "Q1_Page Submit"]]],
    [[["seed", "lastpage", "interviewtime"]]],
    [
      [
        ["Dauer", "Fortschritt", "Breite"],
        ["a", "b", "c"],
        ["duration", "progress", "locationLatitude"].map((id) => `"{""ImportId"":""${id}""}"`),
      ],
    ],
  ])("a survey platform's: %j", async (heads) => {
    const rows = [
      ...heads.map((own) => [...own, ...ITEMS]),
      ...DATA.map((cells, i) => [...cells.slice(1), ...ANSWERS[i]]),
    ];
    expect((await read(rows)).variables).toEqual(ITEMS);
  });
});

test("columns are chosen by range and by pattern, and a column's own name comes first", async () => {
  const rows = [
    ["id", "Q1", "note", "Q2", "Q3", "Q*", "a:b"],
    ...ANSWERS.map((cells, i) => [i, cells[0], "x", ...cells.slice(1), i % 2]),
  ];
  const chosen = async (columns?: string[], exclude?: string[]) =>
    (await read(rows, { columns, exclude })).variables;
  expect(await chosen(["q1:Q3"])).toEqual(["Q1", "Q2", "Q3"]);
  expect(await chosen(["id:Q1"])).toEqual(["id", "Q1"]);
  expect(await chosen(["Q*", "a:b"])).toEqual(["Q*", "a:b"]);
  expect(await chosen(["*2", "i*"])).toEqual(["Q2", "id"]);
  expect(await chosen(undefined, ["Q2:a:b"])).toEqual(["Q1"]);
  await expectFailure(chosen(["Z*"]), "UNKNOWN_FIELD", /"Z\*"/);
  expect((await pca(ANSWERS, { variables: ITEMS, columns: ["Q2:Q4"], exclude: ["*3"] })).variables).toEqual([
    "Q2",
    "Q4",
  ]);
});

describe("codes for missing values", () => {
  const spoilt = (code: number, rows = ANSWERS) =>
    rows.map((cells, i) => (i % 20 === 3 ? cells.with(1, code) : cells));

  test.each([99, -99, 9, -9, 999, 77, 55])(
    "%i among ratings stops the run, in a file and in memory",
    async (code) => {
      await expectFailure(
        read([ITEMS, ...spoilt(code)]),
        "AMBIGUOUS_INPUT",
        new RegExp(`Q2 holds ${code},.*\`na: \\[${code}\\]\``),
      );
      await expectFailure(pca(spoilt(code)), "AMBIGUOUS_INPUT");
      expect((await pca(spoilt(code), { na: [code] })).missing.cells).toBe(3);
      expect((await pca(spoilt(code), { allValues: true })).observations).toBe(60);
    },
  );

  test("so does -999 among measurements, but no large count", async () => {
    await expectFailure(read([HEAD, ...spoilt(-999, DATA)]), "AMBIGUOUS_INPUT", /weight holds -999/);
    const counts = ANSWERS.map((cells, i) =>
      cells.map((value, j) => (i === j ? [9, 14, 23, 99][j] : Math.max(0, value - 3))),
    );
    expect((await read([ITEMS, ...counts])).cells).toEqual(counts);
  });

  test.each([
    [9, ANSWERS.map((cells, i) => cells.with(1, 1 + (i % 7)))],
    [-1, ANSWERS],
    [-99, [...DATA, ...DATA, ...DATA].map((cells) => cells.map((value) => 9 * value))],
    [99, [...DATA, ...DATA, ...DATA].map((cells) => cells.map(Math.round))],
    [-999.9, DATA],
  ])("so does a heap of %d at one end", (code, rows) =>
    expectFailure(read([ITEMS, ...spoilt(code, rows)]), "AMBIGUOUS_INPUT", new RegExp(`Q2 holds ${code},`)),
  );

  test("a code may be a word, or hold for some columns only", async () => {
    const rows = [
      ["age", "Q1", "Q2"],
      [99, 99, 1],
      [40, 2, "Refused"],
      [30, "99.0", 3],
    ];
    expect((await read(rows, { na: ["Q*=99", "refused"] })).cells).toEqual([
      [99, NaN, 1],
      [40, 2, NaN],
      [30, NaN, 3],
    ]);
  });

  test("a model remembers its codes", async () => {
    const { model } = await pca(spoilt(99), { na: [99] });
    expect(
      applyPca(model, [
        [1, 2, 3, 4],
        [1, 99, 3, 4],
      ]).missing.cells,
    ).toBe(1);
  });
});

describe("scales in words", () => {
  const worded = (scale: string, rows = ANSWERS) =>
    rows.map((cells) => cells.map((level) => scale.split("|")[level - 1]));
  const AGREEMENT =
    "Strongly Disagree|Somewhat disagree|Neither agree nor disagree|somewhat agree|Agree strongly";

  test.each([
    AGREEMENT,
    "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
    "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
    "Strongly disagree|Mostly disagree|Somewhat agree|Mostly agree|Completely agree",
    "Never|Rarely|Sometimes|Often|Always",
    "1 - Strongly disagree|2|3|4|Strongly agree (5)",
  ])("%s", async (scale) => expect((await read([ITEMS, ...worded(scale)])).cells).toEqual(ANSWERS));

  test("items of five levels keep their steps beside items of seven", async () => {
    const seven =
      "Strongly disagree|Disagree|Slightly disagree|Neutral|Slightly agree|Agree|Strongly agree".split("|");
    const five = seven.filter((words) => !words.startsWith("Slightly"));
    const { cells } = await read([["a", "b"], ...range(70).map((i) => [five[i % 5], seven[i % 7]])]);
    expect(cells).toEqual(range(70).map((i) => [1 + (i % 5), 1 + (i % 7)]));
  });

  test("no answer is missing, and another word is named", async () => {
    const rows = (word: string) => [ITEMS, ...worded(AGREEMENT), ["Agree strongly", word, "", ""]];
    expect((await read(rows("Don’t know"))).cells.at(-1)).toEqual([5, NaN, NaN, NaN]);
    await expectFailure(
      read(rows("Agre")),
      "INVALID_INPUT",
      /line 62: "Agre" in column Q2 is not on its scale/,
    );
  });

  test("an unknown scale stops the run, until its levels are given", async () => {
    const levels = ["None", "Mild", "Moderate", "Severe", "Extreme"];
    const rows = [ITEMS, ...worded(levels.join("|"))];
    await expectFailure(
      read(rows),
      "AMBIGUOUS_INPUT",
      /Q1, Q2, Q3, Q4 hold answers in words.*None.*`levels`/,
    );
    expect((await read(rows, { levels })).cells).toEqual(ANSWERS);
  });

  test("levels may have words only at their ends", async () => {
    const levels = ["Never", "1", "2", "3", "Always"];
    expect((await read([ITEMS, ...worded(levels.join("|"))], { levels })).cells).toEqual(
      ANSWERS.map((cells) => cells.map((level) => level - 1)),
    );
  });

  test("a saved model reads a new row on the scale of its own table", async () => {
    const model = saved("", "model.json");
    const fitted = await pcaFile(saved(csv([ITEMS, ...worded(AGREEMENT)])), { save: model });
    const applied = await pcaFile(saved(csv([ITEMS, ...worded(AGREEMENT, ANSWERS.slice(0, 1))])), { model });
    expectNear(applied.scores[0], fitted.scores[0]);
  });
});
