import fc from "fast-check";
import { expect, test } from "vitest";
import { type GridOptions, readGrid, textGrid } from "../../src/sources/grid.js";
import { collect, file, utf16, xlsx } from "./support.js";

async function read(name: string, content: string | Uint8Array, options?: GridOptions) {
  const grid = await readGrid(file(name, content), options);
  const rows = await collect(grid.rows);
  return { ...grid, cells: rows.map(({ cells }) => cells), lines: rows.map(({ line }) => line) };
}

const CLEAN = "name,x,y\nann,1,2\nbob,3,4\n";

test.each([
  ["commas", CLEAN],
  ["semicolons", CLEAN.replaceAll(",", ";")],
  ["tabs in UTF-16", utf16(CLEAN.replaceAll(",", "\t"))],
  ["spaces", CLEAN.replaceAll(",", "   ")],
  ["a sep= line", `sep=;\r\n${CLEAN.replaceAll(",", ";")}`],
  ["a title", `Results, second wave\n\n${CLEAN.replaceAll(",", ";")}`],
  ["padded titles", `Results,,\nExported:,2024,\n,,\n${CLEAN}`],
  ["a wide comment", `# made on Monday, by hand, twice\n${CLEAN}`],
  ["empty rows", CLEAN.replaceAll("\n", "\n,,\n\n")],
  ["empty columns", CLEAN.replace(/^(.+)$/gm, ",$1,")],
  ["a repeated header", CLEAN.replace("bob", "name,x,y\nbob")],
  ["no last line end", CLEAN.trim()],
])("%s: the clean table", async (_, content) => {
  expect(await read("a.csv", content)).toMatchObject({
    columns: ["name", "x", "y"],
    cells: [
      ["ann", "1", "2"],
      ["bob", "3", "4"],
    ],
  });
});

test("decimal commas do not hide semicolons", async () => {
  expect(await read("a.csv", "1,5;2,5\n3,5;4,5\n")).toMatchObject({
    delimiter: ";",
    cells: [["3,5", "4,5"]],
  });
});

test("lines count titles, empty rows and quoted line breaks", async () => {
  const { header, lines, cells } = await read("a.csv", 'Title\n\na,b\n1,"x\r\ny"\n\n2,z\n');
  expect([header.line, ...lines]).toEqual([3, 4, 7]);
  expect(cells[0]).toEqual(["1", "x\ny"]);
});

test.each(['"","x","y"\n"a",1,2\n"b",3,4\n', '"x" "y"\n"a" 1 2\n"b" 3 4\n', "x\ty\na\t1\t2\nb\t3\t4\n"])(
  "R's row names get an empty header cell: %j",
  async (content) => {
    const { header, cells } = await read("a.txt", content);
    expect([header.cells, cells[0]]).toEqual([
      ["", "x", "y"],
      ["a", "1", "2"],
    ]);
  },
);

test("a first row of data is handed over, even with a gap in it", async () => {
  expect((await read("a.csv", "1,,\n4,5,6\n7,8,9\n")).header.cells).toEqual(["1", "", ""]);
});

test("blank and repeated names are made distinct", async () => {
  expect((await read("a.csv", "a,,a\n1,2,3\n")).columns).toEqual(["a", "column 2", "a (2)"]);
});

test("a tab-separated file may use quotes as plain characters", async () => {
  const { cells, lines } = await read("a.tsv", 'id\ttext\n1\t"Hi" he said\n2\t"open\n3\tend\n');
  expect(cells.map((row) => row[1])).toEqual(['"Hi" he said', '"open', "end"]);
  expect(lines).toEqual([2, 3, 4]);
});

test.each([
  ["an open quote", 'a,b\n1,2\n3,"x\n4,5\n'],
  ["a cell too many", "a,b\n1,2\n3,4,5\n6,7\n"],
])("%s is an error that names the line", async (_, content) => {
  await expect(read("a.csv", content)).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining("a.csv, line 3"),
  });
});

test("any cells survive quoting, wherever the chunks are cut", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", ",", '"', "\n", " ") }).map((text) => `${text}z`);
  const table = fc.array(fc.tuple(cell, cell), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(table, fc.integer({ min: 1, max: 9 }), async (rows, size) => {
      const quoted = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join());
      const chunks = `sep=,\nx,y\n${quoted.join("\n")}`.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      const grid = await textGrid([...chunks], "a.csv", "csv");
      expect((await collect(grid.rows)).map(({ cells }) => cells)).toEqual(rows);
    }),
    { seed: 1 },
  );
});

test("a workbook keeps numbers apart from text, and passes over a cover sheet", async () => {
  const book = xlsx({ Cover: [["Read me"]], Data: [["Title"], [], [null, "id", "x"], [null, "007", 1.5]] });
  expect(await read("a.XLSX", book)).toMatchObject({
    columns: ["id", "x"],
    cells: [["007", 1.5]],
    lines: [4],
    sheet: { name: "Data", others: ["Cover"] },
  });
  expect((await read("a.xlsx", book, { sheet: "cover" })).columns).toEqual(["Read me"]);
  await expect(read("a.xlsx", book, { sheet: "x" })).rejects.toMatchObject({ code: "UNKNOWN_FIELD" });
});
