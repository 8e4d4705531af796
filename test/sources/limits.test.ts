import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { limits } from "../../src/sources/limits.js";
import { docx, file, records } from "./support.js";

const exceeded = { code: "LIMIT_EXCEEDED" };

test.each([
  ["a.txt", limits.textBytes],
  ["a.pdf", limits.fileBytes],
])("an oversized %s is refused", async (name, limit) => {
  const path = file(name, "");
  truncateSync(path, limit + 1);
  await expect(readDocument(path)).rejects.toMatchObject(exceeded);
});

test.each([
  ["deep.html", () => "<div>".repeat(limits.htmlDepth + 1)],
  ["brackets.md", () => `---\na: ${"[".repeat(100_000)}\n---\n`],
  ["dashes.md", () => `---\na:\n${"- ".repeat(100_000)}\n---\n`],
  ["matter.md", () => `---\na: ${"x".repeat(limits.frontMatterLength)}\n---\n`],
  ["long.md", () => "x".repeat(limits.markdownLength + 1)],
  ["bomb.docx", () => docx(" ".repeat(limits.documentXmlBytes))],
])("%s is refused", async (name, content) => {
  await expect(readDocument(file(name, content()))).rejects.toMatchObject(exceeded);
});

test("an embedded image does not count as Markdown", async () => {
  const content = `![a chart](data:image/png;base64,${"A".repeat(limits.markdownLength)})`;
  expect((await readDocument(file("a.md", content))).text).toBe("a chart");
});

const START = '{"text":"a"}\n';
const blankLines = gzipSync(`${" ".repeat(2 ** 20 - 1)}\n`);

test.each([
  ["deep.jsonl", () => `${START}{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
  ["long.jsonl", () => `${START}{"text":"${"x".repeat(limits.recordLength)}"}`],
  ["long.csv", () => `id,text\n1,${"x".repeat(limits.recordLength)}`],
  ["bomb.jsonl.gz", () => Buffer.concat([gzipSync(START + START), ...Array(300).fill(blankLines)])],
])("%s is refused", async (name, content) => {
  await expect(records(name, content())).rejects.toMatchObject(exceeded);
});
