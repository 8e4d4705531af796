import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import type { FieldChoice, RecordOptions } from "../../src/sources/records.js";
import { jsonLines, records, xlsx } from "./support.js";

const TWO = [
  { id: "007", title: "One", text: "first text", year: "1999" },
  { id: "8", title: "Two", text: "", year: "2004" },
];
const CSV = "ID,Title,TEXT,year\n007,One,first text,1999\n8,Two,,2004\n";
const PROSE = "a sentence of some length here";

describe("formats", () => {
  test.each([
    ["a.jsonl", jsonLines(...TWO), [1, 2]],
    ["a.NDJSON.gz", gzipSync(jsonLines(...TWO)), [1, 2]],
    ["lines.json", jsonLines(...TWO), [1, 2]],
    ["list.json", JSON.stringify(TWO, null, 1), [2, 8]],
    ["wrapped.json", JSON.stringify({ tags: ["x"], items: TWO }, null, 1), [6, 12]],
    ["series.json", TWO.map((record) => JSON.stringify(record, null, 1)).join("\n"), [1, 7]],
    ["a.csv", CSV, [2, 3]],
    ["a.tsv.gz", gzipSync(CSV.replaceAll(",", "\t")), [2, 3]],
    [
      "a.xlsx",
      xlsx({ A: [Object.keys(TWO[0]), ["007", "One", "first text", 1999], [8, "Two", null, 2004]] }),
      [2, 3],
    ],
    ["unnamed-json", jsonLines(...TWO), [1, 2]],
    ["unnamed-table", CSV, [2, 3]],
  ])("%s", async (name, content, lines) => {
    expect(await records(name, content)).toMatchObject(
      TWO.map(({ year, ...rest }, at) => ({ ...rest, metadata: { year }, line: lines[at] })),
    );
  });

  test.each(["Dear all,\nwell, it works, I think,\nthanks, me\n", "[draft] one line"])(
    "prose of no stated format is one record: %j",
    async (text) => {
      expect(await records("unnamed", text)).toMatchObject([{ id: undefined, text }]);
    },
  );

  test("a stated format wins", async () => {
    expect(await records("a.csv", CSV, { format: "text" })).toMatchObject([{ text: CSV }]);
  });

  test("an object with a text is a record, whatever lists it holds", async () => {
    const record = { text: "mine", comments: [{ text: "theirs" }] };
    expect(await records("a.json", JSON.stringify(record))).toMatchObject([{ text: "mine" }]);
  });

  test("a table with no header keeps its first row", async () => {
    expect(await records("a.tsv", "d1\tcats purr\nd2\tdogs bark\n")).toMatchObject([
      { id: "d1", text: "cats purr" },
      { id: "d2", text: "dogs bark" },
    ]);
  });

  test("the sheets that are not read are named", async () => {
    const warnings: string[] = [];
    const book = xlsx({
      A: [
        ["id", "text"],
        [1, "x"],
      ],
      Later: [["y"]],
    });
    await records("a.xlsx", book, { onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringContaining("Later")]);
  });

  test.each([
    ["a.jsonl", '{"text":"a"}\n\n{"text":\n{"text":"b"}\n'],
    ["a.jsonl", '{"text":"a"}\n\n42\n'],
    ["a.json", '[{"text":"a"},\n{"text":"b"\n"x":1}]'],
    ["a.json", '[{"text":"a"},\n{"text":"b"},\n'],
  ])("a fault in %s is named by its line: %j", async (name, content) => {
    await expect(records(name, content)).rejects.toMatchObject({
      code: "INVALID_INPUT",
      message: expect.stringContaining(`${name}, line 3`),
    });
  });
});

describe("fields", () => {
  async function choice(name: string, content: string, options: RecordOptions = {}) {
    let last: FieldChoice | undefined;
    await records(name, content, { ...options, onFields: (fields) => (last = fields) });
    return [last?.id, last?.title, last?.text];
  }

  test.each([
    ["Authors,Title,Source title,DOI,Abstract,EID", ["EID", "Title", ["Abstract"]]],
    [
      "Authors,Article Title,Abstract,DOI,UT (Unique WOS ID)",
      ["UT (Unique WOS ID)", "Article Title", ["Abstract"]],
    ],
    ["Key,Author,Title,DOI,Abstract Note,Notes", ["Key", "Title", ["Abstract Note"]]],
    ["PMID,Title,Authors,Citation,First Author,Journal/Book,DOI", ["PMID", "Title", []]],
    ["Summary,Description", [undefined, undefined, ["Summary", "Description"]]],
    ["id,title,plot", ["id", "title", ["plot"]]],
  ])("%s", async (header, expected) => {
    expect(await choice("a.csv", `${header}\n${header.replace(/[^,]+/g, PROSE)}\n`)).toEqual(expected);
  });

  test("two columns of prose need one to be named", async () => {
    const table = `n,pros,cons\n1,${PROSE},${PROSE}\n`;
    await expect(records("a.csv", table)).rejects.toMatchObject({
      code: "AMBIGUOUS_INPUT",
      message: expect.stringMatching(/"n", "pros", "cons".*`text/s),
    });
    expect(await choice("a.csv", table, { id: "N", text: ["cons", "PROS"] })).toEqual([
      "n",
      undefined,
      ["cons", "pros"],
    ]);
    await expect(records("a.csv", table, { text: ["con"] })).rejects.toMatchObject({ code: "UNKNOWN_FIELD" });
  });

  test("a guessed id with blanks and repeats loses no row", async () => {
    const read = await records("a.csv", "DOI,Abstract\n10.1/a,x\n,y\n10.1/a,z\n");
    expect(read.map(({ id }) => id)).toEqual(["10.1/a", undefined, "10.1/a#2"]);
    expect(read.map(({ metadata }) => metadata)).toEqual([{ DOI: "10.1/a" }, {}, { DOI: "10.1/a" }]);
  });

  test("a repeated id column is passed on as it is", async () => {
    expect((await records("a.csv", "id,text\n1,x\n1,y\n")).map(({ id }) => id)).toEqual(["1", "1"]);
  });

  test("integers past 2^53 keep their digits", async () => {
    const line = '{"id":12345678901234567891,"text":"say \\"12345678901234567891\\"","n":1.5}';
    expect(await records("a.jsonl", line)).toMatchObject([
      { id: "12345678901234567891", text: 'say "12345678901234567891"', metadata: { n: 1.5 } },
    ]);
  });

  test("records may keep their text in different fields", async () => {
    const content = jsonLines(
      { text: "a", label: "sport" },
      { Body: "b" },
      { text: null, abstract: "c" },
      { story: ["d", "e"], label: "sport" },
      { label: "sport" },
    );
    expect((await records("a.jsonl", content)).map(({ text }) => text)).toEqual(["a", "b", "c", "d\ne", ""]);
    expect((await choice("a.jsonl", content))[2]).toEqual(["text", "Body", "abstract", "story"]);
  });

  test("nested metadata is merged, and __proto__ is an ordinary key", async () => {
    const line = '{"text":"a","__proto__":{"x":1},"metadata":{"constructor":2}}';
    const [{ metadata }] = await records("a.jsonl", line);
    expect(JSON.stringify(metadata)).toBe('{"__proto__":{"x":1},"constructor":2}');
  });
});
