// Inputs from which text was once dropped, or taken in, without the user's asking.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { records } from "../sources/support.js";
import { latent, latentJson, scratch, writeFiles } from "../support/cli.js";

describe("a file that a crash has filled with NUL bytes", () => {
  test("keeps its note's earlier text", () => {
    const folder = scratch({ "notes/a.md": "zebrafish", "notes/b.md": "ship" });
    latentJson(folder, ["index", "notes"]);
    writeFiles(folder, { "notes/a.md": new Uint8Array(4096) });
    expect(latentJson(folder, ["index"]).skipped[0].reason).toContain("NUL bytes");
    expect(latentJson(folder, ["show", "notes/a.md"]).text).toBe("zebrafish");
  });

  test("keeps its records", () => {
    const table = `id,text\n${Array.from({ length: 50 }, (_, i) => `${i},ship number ${i}\n`).join("")}`;
    const folder = scratch({ "a.csv": table });
    latentJson(folder, ["index", "a.csv"]);
    writeFiles(folder, { "a.csv": Buffer.from(table).fill(0, 512) });
    expect(latent(folder, ["index"])).toMatchObject({ status: 1, stderr: expect.stringContaining("a.csv") });
    expect(latentJson(folder, ["info"]).documents).toBe(50);
  });
});

describe.each([
  ["NFD", "NFC"],
  ["NFC", "NFD"],
])("a name that is %s on disk and typed as %s", (onDisk, asTyped) => {
  const typed = (...args: string[]) => args.map((text) => text.normalize(asTyped));
  const files = { [`v/${"Büro/Café.md".normalize(onDisk)}`]: "ship", "v/other.md": "boat" };

  test.each([
    [["v", "--exclude", "Büro"]],
    [["v", "--exclude", "v/Büro/Café.*"]],
    [["v/Büro"]],
    [["v/Büro/*.md"]],
    [["v/**/Café.md"]],
  ])("is matched by %j", (args) =>
    expect(latentJson(scratch(files), ["index", ...typed(...args)]).documents).toBe(1),
  );

  test("is matched by .gitignore", () => {
    const folder = scratch({ ...files, "v/.gitignore": typed("Büro/")[0] });
    expect(latentJson(folder, ["index", "v"]).documents).toBe(1);
  });

  test("is shown, and removed after it has gone", () => {
    const folder = scratch(files);
    latentJson(folder, ["index", "v"]);
    expect(latentJson(folder, ["show", ...typed("v/Büro/Café.md")]).text).toBe("ship");
    rmSync(join(folder, "v", "Büro".normalize(onDisk)), { recursive: true });
    expect(latentJson(folder, ["remove", "--source", ...typed("v/Büro")]).removed).toBe(1);
  });
});

test("a RIS tag after ER belongs to the record above it", async () => {
  const paper = (n) =>
    `${n}.\nTY  - JOUR\nT1  - Study ${n}\nER  - \nNL  - Journal ${n}\n\nLink to the full text\n\n`;
  const read = await records("a.ris", paper(1) + paper(2));
  expect(read.map(({ title, metadata }) => [title, metadata.NL])).toEqual([
    ["Study 1", "Journal 1"],
    ["Study 2", "Journal 2"],
  ]);
});

test("a firm called Total is a record, though its id is the sum of those above it", async () => {
  const table = "id,name,text,staff\n1,Shell,oil and gas,90\n2,BP,oil refineries,67\n3,Total,,101\n";
  expect(await records("a.csv", table)).toHaveLength(3);
});

describe("a table of records", () => {
  const ROWS = "a,green tea,10,2.5\nb,black tea,20,1.5\nc,,30,2\n";
  const idsIn = async (rows: string) =>
    (await records("a.csv", `id,text,weight,price\n${rows}`)).map(({ id }) => id);

  test.each([
    `${ROWS}Total,,60,6\n`,
    `${ROWS},,60,6\n`,
    `${ROWS},Mean,20,2\n`,
    `,,kg,EUR\n${ROWS}`,
    `Unit,,[g],\n${ROWS}`,
  ])("has no document for its totals or units: %j", async (rows) =>
    expect(await idsIn(rows)).toEqual(["a", "b", "c"]),
  );

  test.each([
    `${ROWS}Total,,17,4\n`,
    `${ROWS}Total,an oil firm,60,6\n`,
    `${ROWS}d,,60,6\n`,
    `z,,unknown,unknown\n${ROWS}`,
  ])("keeps a record that only looks like those: %j", async (rows) =>
    expect(await idsIn(rows)).toHaveLength(4),
  );
});
