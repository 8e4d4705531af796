import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { parse } from "npyjs";
import { describe, expect, test } from "vitest";
import { factorAnalysisFile, pcaFile } from "../../src/tables.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import { corpus, expectFailure, expectNear, noise } from "./support.js";

const TABLE = "a,b,c\n1,2,7\n2,1,7\n3,4,7\n4,3,7\n";
const text = (folder: string, name: string) => readFileSync(join(folder, name), "utf8");
const numbers = (csv: string) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .flatMap((line) => line.split(",").map(Number));

test("pca and fa print what the library returns", async () => {
  const plain = (result: unknown) => JSON.parse(JSON.stringify(result));
  expect(latentJson(scratch(), ["pca", corpus("USArrests"), "-k", "80%"])).toEqual(
    plain(await pcaFile(corpus("USArrests"), { dimensions: "80%" })),
  );
  expect(
    latentJson(scratch(), [
      "fa",
      corpus("ability.cov"),
      "--matrix",
      "--observations",
      "112",
      "--method",
      "ml",
    ]),
  ).toEqual(
    plain(await factorAnalysisFile(corpus("ability.cov"), { matrix: true, observations: 112, method: "ml" })),
  );
});

test("a saved model finds its columns by name, and predicts classes", () => {
  const folder = scratch({
    "new.csv": "Petal.Width,Petal.Length,extra,Sepal.Width,Sepal.Length\n0.2,1.4,9,3.5,5.1\n",
  });
  const fitted = latentJson(folder, [
    "pca",
    corpus("iris"),
    "--classify",
    "Species",
    "--whiten",
    "--save",
    "model.json",
  ]);
  const applied = latentJson(folder, ["pca", "new.csv", "--model", "model.json", "--scores", "scores.csv"]);
  expectNear(applied.scores[0], fitted.scores[0]);
  expect(applied.mahalanobis.distances[0]).toBeCloseTo(fitted.mahalanobis.distances[0], 9);
  expect(text(folder, "scores.csv")).toMatch(
    /^row,PC1,PC2,mahalanobis,squared error,predicted\n1,.*,setosa\n$/,
  );
  expect(latent(folder, ["fa", "new.csv", "--model", "model.json"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("fa model"),
  });
});

describe("svd", () => {
  const matrix = () =>
    scratch({ "a.mtx": "%%MatrixMarket matrix coordinate real general\n3 2 2\n1 2 3\n3 1 -4\n" });

  test("gives the singular values, and the error of the approximation", () => {
    const result = latentJson(matrix(), "svd a.mtx -k 1".split(" "));
    expectNear([...result.singularValues, result.error.frobenius, result.error.relative], [4, 3, 0.6]);
  });

  test.each([
    ["u", [3, 1], [0, 0, -1]],
    ["s", [1], [4]],
    ["vt", [1, 2], [1, 0]],
  ])("writes %s.npy", (name, shape, values) => {
    const folder = matrix();
    latentJson(folder, "svd a.mtx -k 1 --out f".split(" "));
    const array = parse(new Uint8Array(readFileSync(join(folder, `f/${name}.npy`))).buffer);
    expect(array.shape).toEqual(shape);
    expectNear([...(array.data as Float64Array)], values);
  });

  test("writes the reduced data and the approximation", () => {
    const folder = matrix();
    latentJson(folder, "svd a.mtx -k 1 --scores s.csv --reconstruct r.csv".split(" "));
    expectNear(numbers(text(folder, "s.csv")), [1, 0, 2, 0, 3, -4]);
    expectNear(numbers(text(folder, "r.csv")), [0, 0, 0, 0, -4, 0]);
  });

  test("says when it lowers k", () => {
    expect(latent(matrix(), "svd a.mtx -k 7".split(" "))).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("lowered from 7 to 2"),
    });
  });
});

test("a table comes from standard input, and all its components rebuild it", () => {
  const folder = scratch();
  expect(latent(folder, ["pca", "-", "--reconstruct", "r.csv"], TABLE)).toMatchObject({
    status: 0,
    stderr: "Set aside the constant column c.\n",
  });
  expectNear(numbers(text(folder, "r.csv")), numbers(TABLE));
});

test.each(["pca", "fa"])(
  "%s keeps users' text as text in the report, the CSV and the terminal",
  (command) => {
    const hostile = "<img src=x onerror=f()>";
    const rows = noise(1, 60, 8).map((z, i) => [
      `=${hostile}${i}`,
      `</svg>${hostile}\u001b[2J`,
      ...z.slice(2).map((own, j) => z[j % 2] + own + (i ? 0 : 9 * j)),
    ]);
    const folder = scratch({
      "t.csv": [`name,group,${hostile},\u001b[2J,__proto__,&amp;,e,f`, ...rows].join("\n"),
    });
    const { status, stdout } = latent(folder, [
      command,
      "t.csv",
      "-k",
      "2",
      "--label",
      "group",
      "--report",
      "r.html",
      "--scores",
      "s.csv",
    ]);
    expect(status).toBe(0);
    expect(stdout).toContain("__proto__");
    expect(stdout).not.toContain("\u001b");
    expect(text(folder, "s.csv")).toContain(`"'=${hostile}0"`);
    expect(text(folder, "r.html")).not.toContain("<img");
    const { document } = parseHTML(text(folder, "r.html"));
    expect(document.querySelectorAll("script, [src], [href]")).toHaveLength(0);
    expect([...document.querySelectorAll("text, dd")].map((node) => node.textContent)).toEqual(
      expect.arrayContaining([hostile, "&amp;"]),
    );
    expect([...document.querySelectorAll("h2")].map((node) => node.textContent)).toEqual(
      expect.arrayContaining(["Scree plot", "Cumulative variance", "Biplot", "Loadings"]),
    );
  },
);

test.each([
  [["pca", "t.csv", "-k", "many"], 2],
  [["pca", "t.csv", "--matrix", "--scores", "s.csv"], 2],
  [["pca", "t.csv", "--discriminant"], 2],
  [["fa", "t.csv", "-k", "0"], 2],
  [["svd", "t.csv"], 2],
  [["pca", "absent.csv"], 1],
  [["pca", "t.csv", "--scores", "t.csv"], 1],
  [["pca", "t.csv", "--model", "t.csv"], 1],
  [["fa", "t.csv"], 1],
])("%j exits with %i, in one line, and changes nothing", (args, status) => {
  const folder = scratch({ "t.csv": TABLE });
  expect(latent(folder, args)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
  expect(text(folder, "t.csv")).toBe(TABLE);
});

test("an output is never written under the name of another format", async () => {
  const [table, folder] = [corpus("USArrests"), scratch()];
  await expectFailure(pcaFile(table, { scores: join(folder, "s.xlsx") }), "INVALID_OPTION", /\.xlsx.*\.csv/);
  await expectFailure(pcaFile(table, { reconstruct: join(folder, "r.tsv") }), "INVALID_OPTION", /\.npy/);
  await expectFailure(factorAnalysisFile(table, { scores: "-" }), "INVALID_OPTION", /standard output/);
  await pcaFile(table, { scores: join(folder, "scores.txt") });
  expect(text(folder, "scores.txt")).toMatch(/^state,PC1/);
});
