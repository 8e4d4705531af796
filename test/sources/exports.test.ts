import { describe, expect, test } from "vitest";
import { edited, records, utf16, xlsx } from "./support.js";

test.each([
  ["never closed", ['"Big data is here', "second", "third"]],
  ["closed in mid-cell", ['"Big" data is here', "second", "third"]],
  ["closed rows later", ['"Big data is here', "second", 'a pipe of 3"']],
])("a tab-separated cell may start with a quote that is %s", async (_, texts) => {
  const rows = texts.map((text, at) => `${at}\t${text}\t2020\n`);
  expect((await records("a.tsv", `id\ttext\tyear\n${rows.join("")}`)).map(({ text }) => text)).toEqual(texts);
});

test("a tab-separated cell that is quoted keeps its line break", async () => {
  expect(await records("a.tsv", 'id\ttext\tyear\n1\t"two\nlines"\t2020\n')).toMatchObject([
    { text: "two\nlines" },
  ]);
});

describe("Qualtrics", () => {
  const rows = [
    ["StartDate", "ResponseId", "Q1"],
    ["Start Date", "Response ID", "What would you change?"],
    ["startDate", "_recordId", "QID1_TEXT"].map((id) => `{"ImportId":"${id}"}`),
    ["2024-01-02 10:00:00", "R_1", "More trains in the evening"],
    ["2024-01-02 11:00:00", "R_2", "Cheaper tickets for the young"],
  ];
  const joined = (separator: string) =>
    rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(separator)).join("\r\n");

  test.each([
    ["a.csv", joined(",")],
    ["a.tsv", utf16(joined("\t"))],
    ["a.xlsx", xlsx({ A: rows.toSpliced(2, 1) })],
  ])("the header rows of %s are no answers", async (name, content) => {
    expect(await records(name, content)).toMatchObject(rows.slice(3).map(([, id, text]) => ({ id, text })));
  });
});

test("an older export of Qualtrics has one further header row", async () => {
  const text = "V1,Q1\nResponseID,What would you change?\nR_1,More trains in the evening\n";
  expect(await records("a.csv", text)).toMatchObject([{ text: "More trains in the evening" }]);
});

describe("a workbook", () => {
  const sheet = (text: string, more: string | number = "x") => [
    ["text", "more"],
    [text, more],
  ];
  const two = xlsx({ First: sheet("first"), Second: sheet("second") });

  test("is read from a visible sheet, unless a hidden one is named", async () => {
    const book = edited(two, {
      "xl/workbook.xml": (xml) => xml.replace('"First"', '"First" state="hidden"'),
    });
    expect(await records("a.xlsx", book)).toMatchObject([{ text: "second" }]);
    expect(await records("a.xlsx", book, { sheet: "first" })).toMatchObject([{ text: "first" }]);
  });

  test("may have a chart sheet", async () => {
    const book = edited(two, {
      "xl/_rels/workbook.xml.rels": (xml) =>
        xml.replace('worksheet" Target="worksheets', 'chartsheet" Target="chartsheets'),
      "xl/chartsheets/sheet0.xml": () => "<chartsheet><drawing/></chartsheet>",
    });
    expect(await records("a.xlsx", book)).toMatchObject([{ text: "second" }]);
  });

  test.each([
    [20, 9.5 / 24, "09:30:00"],
    [46, 1.5, "36:00:00"],
    [14, 45293, "2024-01-02"],
    [22, 45293 + 17 / 24, "2024-01-02T17:00:00"],
  ])("shows a number in format %i as a time or a date", async (format, serial, more) => {
    const book = edited(xlsx({ A: sheet("first", serial) }), {
      "xl/worksheets/sheet0.xml": (xml) => xml.replace('r="B2"', 'r="B2" s="0"'),
      "xl/_rels/workbook.xml.rels": (xml) =>
        xml.replace(
          /<Relationship .*\/>/,
          (link) => link + link.replace("r0", "r9").replace(/worksheet".*xml/, 'styles" Target="styles.xml'),
        ),
      "xl/styles.xml": () => `<styleSheet><cellXfs><xf numFmtId="${format}"/></cellXfs></styleSheet>`,
    });
    expect(await records("a.xlsx", book)).toMatchObject([{ metadata: { more } }]);
  });
});

test("a list of works may lie deeper in its wrapper", async () => {
  const items = ["one", "two"].map((word) => ({
    DOI: `10.1000/${word}`,
    title: [word],
    abstract: `<jats:p>On ${word}</jats:p>`,
  }));
  expect(await records("a.json", JSON.stringify({ status: "ok", message: { items } }))).toMatchObject([
    { id: "10.1000/one", title: "one", text: "On one" },
    { id: "10.1000/two", title: "two", text: "On two" },
  ]);
});
