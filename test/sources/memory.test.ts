import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin, scratch, writeFiles } from "../support/cli.js";
import { docx, edited, xlsx } from "./support.js";

const TABLE = xlsx({
  S: [
    ["id", "text"],
    ["a", "green tea"],
    ["b", "black tea"],
  ],
});
const withRows = (rows: string) =>
  edited(TABLE, { "xl/worksheets/sheet0.xml": (xml) => xml.replace("</sheetData>", `${rows}</sheetData>`) });

/** Indexes a file under a small heap. */
function indexUnderCap(name: string, content: string | Uint8Array) {
  const folder = scratch();
  writeFiles(folder, { [name]: content });
  const args = ["--max-old-space-size=128", bin, "index", join(folder, name), "--db", join(folder, "a.db")];
  return spawnSync(process.execPath, args, { encoding: "utf8" });
}

test("a workbook with one far cell is refused, and the cell is named", () => {
  const far = withRows('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>');
  expect(indexUnderCap("far.xlsx", far)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/far\.xlsx.*XFD1048576/),
  });
});

test("a far cell that is only formatted does no harm", () => {
  expect(indexUnderCap("a.xlsx", withRows('<row r="90000"><c r="XFD90000" s="0"></c></row>')).status).toBe(0);
});

test("a Word file takes memory for its text, and not for its markup", () => {
  const paragraph = `<w:p><w:r><w:rPr>${"<w:b/>".repeat(60)}</w:rPr><w:t>hello</w:t></w:r></w:p>`;
  expect(indexUnderCap("long.docx", docx(paragraph.repeat(50_000))).status).toBe(0);
});

// Each is the densest input of its kind that is known. It doubles until it is refused, which must come before the heap is full.
test.each(
  Object.entries({
    "headings.org": (n) => "* a\n".repeat(n),
    "pages.txt": (n) => "a\f".repeat(n),
    "headings.html": (n) => "<h1>a</h1>".repeat(n),
    "items.md": (n) => "- a\n".repeat(n),
    "stars.md": (n) => "*a* ".repeat(n),
    "cells.ipynb": (n) => `{"cells":[${"{},".repeat(n)}{"source":"a"}]}`,
    "wrapped.json": (n) => `{"items":[${'{"text":"a"},'.repeat(n)}{"text":"b"}]}`,
    "objects.jsonl": (n) => `{"text":"a"}\n{"text":"b","x":[${"{},".repeat(n)}{}]}\n`,
    "wide.csv": (n) => `text${",a".repeat(n)}\nb${",a".repeat(n)}\n`,
    "entries.bib": (n) => `@book{a,title={a}${Array.from({ length: n }, (_, i) => `,f${i}={b}`).join("")}}`,
    "paragraphs.docx": (n) => docx("<w:p><w:t>a</w:t></w:p>".repeat(n)),
    "rows.xlsx": (n) =>
      withRows(
        Array.from({ length: n }, (_, i) => `<row r="${i + 4}"><c r="A${i + 4}"><v>${i}</v></c></row>`).join(
          "",
        ),
      ),
  }),
)("%s is read or refused at every size", (name, content) => {
  let outcome;
  for (let size = 12_500; (outcome = indexUnderCap(name, content(size))).status === 0;) size *= 2;
  expect(outcome).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${name} would take more memory`),
  });
});
