import { join } from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { readRecords, type RecordOptions } from "../../src/sources/records.js";
import { scratch } from "../support/cli.js";

/** The path of a new file with this content. */
export function file(name: string, content: string | Uint8Array) {
  return join(scratch({ [name]: content }), name);
}

export async function collect<Item>(batches: AsyncIterable<Item[]>) {
  const all: Item[][] = [];
  for await (const batch of batches) all.push(batch);
  return all.flat();
}

export function records(name: string, content: string | Uint8Array, options: RecordOptions = {}) {
  return collect(readRecords(file(name, content), options));
}

export const jsonLines = (...values: unknown[]) =>
  values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

export function zip(parts: Record<string, string>) {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

/** An Office file in which some parts are rewritten or added. */
export function edited(bytes: Uint8Array, edits: Record<string, (xml: string) => string>) {
  const parts = Object.fromEntries(
    Object.entries(unzipSync(bytes)).map(([name, xml]) => [name, strFromU8(xml)]),
  );
  for (const [name, edit] of Object.entries(edits)) parts[name] = edit(parts[name]);
  return zip(parts);
}

const SCHEMAS = "http://schemas.openxmlformats.org";

export function docx(body: string) {
  const namespace = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"`;
  return zip({
    "word/document.xml": `<w:document ${namespace}><w:body>${body}</w:body></w:document>`,
    "word/styles.xml": `<w:styles ${namespace}><w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/></w:style></w:styles>`,
  });
}

export function xlsx(sheets: Record<string, (string | number | null)[][]>) {
  const main = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
  const links = `${SCHEMAS}/officeDocument/2006/relationships`;
  const cell = (value: string | number | null, place: string) => {
    if (value === null) return "";
    if (typeof value === "number") return `<c r="${place}"><v>${value}</v></c>`;
    return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const row = (cells: (string | number | null)[], at: number) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${"ABCDEF"[column]}${at + 1}`)).join("")}</row>`;
  const names = Object.keys(sheets);
  return zip({
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${links}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${names.map((_, at) => `<Relationship Id="r${at}" Type="${links}/worksheet" Target="worksheets/sheet${at}.xml"/>`).join("")}</Relationships>`,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/worksheets/sheet${at}.xml`,
        `<worksheet ${main}><sheetData>${sheets[name].map(row).join("")}</sheetData></worksheet>`,
      ]),
    ),
  });
}

/** A PDF with these lines, or these operators, on each page. `trailer` adds entries to its trailer. */
export function pdf(pages: (string[] | string)[], trailer = "", font = "/Subtype/Type1/BaseFont/Helvetica") {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}]>>`,
    `<</Type/Font${font}>>`,
    ...pages.flatMap((lines, at) => {
      const drawn = typeof lines === "string" ? lines : lines.map((line) => `(${line}) Tj T*`).join(" ");
      const stream = `BT /F 12 Tf 14 TL 50 700 Td ${drawn} ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * at} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF\n`;
}
