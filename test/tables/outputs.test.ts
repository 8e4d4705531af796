import { linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "npyjs";
import { expect, test } from "vitest";
import { csrFromDense } from "../../src/linalg/matrix/csr.js";
import { fromRows } from "../../src/linalg/matrix/dense.js";
import { csvChunks } from "../../src/outputs/csv.js";
import { guardOutputs, writeChunks } from "../../src/outputs/file.js";
import { matrixMarketChunks } from "../../src/outputs/matrix-market.js";
import { npyChunks } from "../../src/outputs/npy.js";
import { readDataset } from "../../src/tables/input/read.js";
import { scratch } from "../support/cli.js";
import { expectFailure, noise, saved } from "./support.js";

test("CSV text is never a formula, and numbers stay numbers", () => {
  const text = [
    ...csvChunks(
      ["=a", "b"],
      [
        ["@x\n=y", -1.5],
        ["-3", "-1+2"],
      ],
    ),
  ].join("");
  expect(text).toBe(`"'=a",b\n"'@x\n=y",-1.5\n-3,"'-1+2"\n`);
});

test("a long CSV file has each row once", () => {
  const rows = Array.from({ length: 50_000 }, (_, i) => [i]);
  expect([...csvChunks(["n"], rows)].join("")).toBe(`n\n${rows.join("\n")}\n`);
});

test(".npy and Matrix Market files read back", async () => {
  const bytes = Buffer.concat([
    ...npyChunks("float32", [2, 2], [Float64Array.of(1, 2), Float32Array.of(3, 4)]),
  ]);
  expect(parse(new Uint8Array(bytes).buffer)).toMatchObject({
    shape: [2, 2],
    data: Float32Array.of(1, 2, 3, 4),
  });
  const matrix = csrFromDense(fromRows(noise(1, 200, 60).map((z) => z.map((value) => Math.max(0, value)))));
  expect((await readDataset(saved([...matrixMarketChunks(matrix, "note")].join("")), {})).values).toEqual(
    matrix,
  );
});

test("an output may not be an input, another output, a database or a folder", async () => {
  const folder = scratch({ "in.csv": "a", "index.db": "SQLite format 3\0…", "old.csv": "b" });
  const at = (name: string) => join(folder, name);
  symlinkSync(at("in.csv"), at("soft.csv"));
  linkSync(at("in.csv"), at("hard.csv"));
  for (const names of [
    ["in.csv"],
    ["soft.csv"],
    ["hard.csv"],
    ["new", "new"],
    ["index.db"],
    ["index.db-wal"],
    ["."],
    ["in.csv/x"],
  ]) {
    await expectFailure(guardOutputs(names.map(at), [at("in.csv")]), "UNWRITABLE");
  }
  await expect(
    guardOutputs([at("old.csv"), at("deep/new.csv"), undefined], [at("in.csv")]),
  ).resolves.toBeUndefined();
});

test("a failed write leaves the earlier file, and nothing else", async () => {
  const folder = scratch({ "out.csv": "earlier" });
  function* failing() {
    yield "half";
    throw new Error("stopped");
  }
  await expect(writeChunks(join(folder, "out.csv"), failing())).rejects.toThrow("stopped");
  expect(readdirSync(folder)).toEqual(["out.csv"]);
  expect(readFileSync(join(folder, "out.csv"), "utf8")).toBe("earlier");
});
