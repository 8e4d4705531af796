import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { toRows } from "../../src/linalg/matrix/dense.js";
import { pcaFile } from "../../src/tables.js";
import type { ReadOptions } from "../../src/tables/input/dataset.js";
import { readDataset } from "../../src/tables/input/read.js";
import { toDense } from "../../src/tables/stats/data.js";
import { parseNumeral } from "../../src/text/numbers.js";
import { expectFailure, expectNear, saved } from "./support.js";

async function read(content: string | Uint8Array, options: ReadOptions = {}, name?: string) {
  const dataset = await readDataset(saved(content, name), options);
  return { ...dataset, cells: toRows(toDense(dataset.values)) };
}

describe("tables", () => {
  test.each([
    ["plain", "a,b\n1.5,1200\n-2.25,950\n"],
    ["decimal commas", "a;b\r\n1,5;1.200\r\n-2,25;950\r\n"],
    ["thousands", 'a,b\n1.5,"1,200"\n-2.25,950\n'],
    ["currency and accounting", "a\tb\n150%\t$1 200\n(2.25)\t950 €\n"],
    ["a title, empty rows and a note", "Survey,\n\na,b\n1.5,1200\n,\n-2.25,950\nSource: a poll,\n"],
    ["totals", "name,a,b\nTotal,-0.75,2150\nx,1.5,1200\ny,-2.25,950\nMean,-0.375,1075\n"],
    ["a row of units", "name,a,b\n,kg,m\nx,1.5,1200\ny,-2.25,950\n"],
    ["a survey's questions", "a,b\nHow old?,How far?\nQID1,QID2\n1.5,1200\n-2.25,950\n"],
    ["extremes at the foot", "name,a,b\nx,1.5,1200\ny,-2.25,950\nMin,-2.25,950\nMax,1.5,1200\n"],
    [
      "a block of statistics",
      "name,a,b\nx,1.5,1200\ny,-2.25,950\n\ncount,2,2\nmean,-0.4,1075\nStDev,2.7,177\n25%,-1.3,1013\nmax,2,1200\n",
    ],
    ["a last row called Max", "name,a,b\nAnn,1.5,1200\nMax,-2.25,950\nMean,-0.375,1075\n"],
    ["no header", "1.5,1200\n-2.25,950\n"],
    ["pandas' index and numbered columns", ",0,1\n0,1.5,1200\n1,-2.25,950\n"],
    ["years as names", "country,2019,2020\nx,1.5,1200\ny,-2.25,950\n"],
    ["ids", "id,a,userId,b\n7,1.5,3,1200\n9,-2.25,3,950\n"],
    ["names from Object.prototype", "__proto__,constructor\n1.5,1200\n-2.25,950\n"],
  ])("%s", async (_, content) => {
    expect((await read(content)).cells).toEqual([
      [1.5, 1200],
      [-2.25, 950],
    ]);
  });

  test.each(["2020-01-02", "01.02.2020", "1,2,3", "0x10", "12:30", "Infinity", "1e999", "12 kg"])(
    "%s is no number",
    (text) => {
      expect(parseNumeral(text)).toBeUndefined();
    },
  );

  test("missing values are never 0", async () => {
    expect((await read("a,b\n,1\nNA,2\nn/a,3\n4,4\n")).cells.map(([a]) => a)).toEqual([NaN, NaN, NaN, 4]);
  });

  test("a stray word is named", async () => {
    await expectFailure(read("a,b\n1,2\n3,oops\n5,6\n"), "INVALID_INPUT", /line 3: "oops" in column b/);
  });

  test("a word in the first row is no row of units", async () => {
    await expectFailure(read("a,b,c\noops,NA,\n1,2,3\n5,6,7\n"), "INVALID_INPUT", /line 2: "oops"/);
  });

  test("a comment never takes the place of the names below it", async () => {
    const variables = await read("# by me, today\na,b\n1,2\n3,5\n").then(
      (dataset) => dataset.variables,
      (error: Error) => error.message,
    );
    expect(String(variables)).toMatch(/^a,b$|line 2/);
  });

  test("a column with many words among its numbers is explained", async () => {
    const { variables, warnings } = await read("a,b\n1,2\n2,lost\n3,lost\n4,lost\n5,6\n");
    expect(variables).toEqual(["a"]);
    expect(warnings).toEqual([expect.stringMatching(/Column b .*"lost" on line 3/)]);
  });

  test("asking for a column of text points to the label option", async () => {
    await expectFailure(
      read("a,b\n1,x\n2,y\n", { columns: ["a", "b"] }),
      "INVALID_INPUT",
      /b holds text.*`label/,
    );
  });

  test("text and ids are set aside by name, and can name the rows", async () => {
    const content = "id,kind,a,blank\n10,x,1,\n20,x,2,\n";
    expect(await read(content)).toMatchObject({
      variables: ["a"],
      rowNames: ["10", "20"],
      setAside: [
        { column: "id", reason: "id" },
        { column: "kind", reason: "text" },
        { column: "blank", reason: "empty" },
      ],
    });
    expect((await read(content, { columns: ["a", "id"] })).cells[0]).toEqual([1, 10]);
    await expectFailure(read(content, { label: "sort" }), "UNKNOWN_FIELD", /"sort".*kind/);
  });

  test("an unlabelled row of totals is left out, and a grade called average is not", async () => {
    expect((await read("a,b\n1,5\n2,3\n3,1\n4,2\n5,2\n15,13\n")).cells).toHaveLength(5);
    expect((await read("grade,a\naverage,1\ngood,2\naverage,3\n")).cells).toHaveLength(3);
  });

  test("a mark that could be either is asked about", async () => {
    const content = "a\tb\n1,234\t1\n5,678\t2\n";
    await expectFailure(read(content), "AMBIGUOUS_INPUT", /line 2.*`decimal/);
    expect((await read(content, { decimal: "comma" })).cells[0][0]).toBe(1.234);
    expect((await read(content, { decimal: "point" })).cells[0][0]).toBe(1234);
  });

  test("a correlation matrix may give one triangle", async () => {
    const path = saved(",a,b,total\na,1\nb,.6,1\ntotal,0,0,1\n");
    expectNear((await pcaFile(path, { matrix: true })).eigenvalues, [1.6, 1, 0.4]);
    expectNear((await pcaFile(path, { matrix: true, columns: ["b", "a"] })).eigenvalues, [1.6, 0.4]);
  });
});

describe("Matrix Market", () => {
  const market = (body: string) => read(`%%MatrixMarket matrix ${body}\n`, {}, "a.mtx");

  test.each([
    [
      "coordinate real general\n% note\n\n2 2 3\n2 1 -1.5e0\n1 2 1\n 1\t2  1.0D0",
      [
        [0, 2],
        [-1.5, 0],
      ],
    ],
    [
      "coordinate integer symmetric\n2 2 2\n1 1 4\n2 1 3",
      [
        [4, 3],
        [3, 0],
      ],
    ],
    ["coordinate unsigned-integer general\n1 2 1\n1 2 7", [[0, 7]]],
    [
      "coordinate pattern general\n2 2 1\n1 2",
      [
        [0, 1],
        [0, 0],
      ],
    ],
    [
      "coordinate real skew-symmetric\n2 2 1\n2 1 3",
      [
        [0, -3],
        [3, 0],
      ],
    ],
    [
      "array real general\n2 3\n1\n2\n3\n4\n5\n6",
      [
        [1, 3, 5],
        [2, 4, 6],
      ],
    ],
    [
      "array integer symmetric\n2 2\n1\n2\n3",
      [
        [1, 2],
        [2, 3],
      ],
    ],
    [
      "array real skew-symmetric\n3 3\n1\n2\n3",
      [
        [0, -1, -2],
        [1, 0, -3],
        [2, 3, 0],
      ],
    ],
  ])("%j", async (body, cells) => {
    expect((await market(body)).cells).toEqual(cells);
  });

  test("gzipped, under any name", async () => {
    expect(
      (await read(gzipSync("%%MatrixMarket matrix array real general\r\n1 1\r\n7"), {}, "a.gz")).cells,
    ).toEqual([[7]]);
  });

  test.each([
    ["coordinate complex general\n1 1 1\n1 1 1 1", /line 1/],
    ["coordinate real general\n2 2\n", /line 2/],
    ["coordinate real general\n2 2 1\n0 1 1", /line 3.*start at 1/],
    ["coordinate real general\n2 2 1\n1 1 NaN", /line 3.*NaN/],
    ["coordinate real general\n2 2 1\n1 1", /line 3/],
    ["coordinate real general\n2 2 2\n1 1 1", /1 of its 2/],
    ["coordinate real general\n2 2 1\n1 1 1\n2 2 1", /line 4/],
    ["coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1", /line 4.*one triangle/],
  ])("refuses %j", (body, message) => expectFailure(market(body), "INVALID_INPUT", message));

  test.each(["coordinate real general\n9000000000 2 1", "array real general\n100000 100000"])(
    "%j is past the limit",
    (body) => expectFailure(market(body), "LIMIT_EXCEEDED"),
  );
});
