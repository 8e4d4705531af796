import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { pageText } from "../../src/sources/documents/pdf-text.js";
import { latentJson, scratch } from "../support/cli.js";
import { file, pdf } from "./support.js";

const textOf = async (...parts: Parameters<typeof pdf>) =>
  (await readDocument(file("a.pdf", pdf(...parts)))).text;

test.each([
  [["an exam-", "ple, an example"], "an example, an example"],
  [["long-", "term, long-term"], "long-term, long-term"],
  [["COVID-", "19 and X-", "rays"], "COVID-19 and X-rays"],
])("the hyphen in %j", async (lines, text) => {
  expect(await textOf([lines])).toBe(text);
});

test("a word whose hyphen is in doubt is found either way", () => {
  const folder = scratch({
    "a.pdf": pdf([["a cost-", "effective photo-", "synthesis"]]),
    "b.txt": "other words",
  });
  latentJson(folder, ["index", "."]);
  for (const query of ["effective", "cost-effective", "photosynthesis"])
    expect(latentJson(folder, ["search", query, "--exact", "--mode", "keyword"]).hits).toMatchObject([
      { id: "a.pdf" },
    ]);
});

/** As TeX centres an accent of Helvetica over a letter. In the standard encoding, 310 is the diaeresis and 302 the acute. */
const [UMLAUT, ACUTE] = [310, 302].map((code) => `) -111 (\\${code}) 444 (`);

test.each([
  [`Schr${UMLAUT}odinger, caf${ACUTE}e`, "Schrödinger, café"],
  [`the cat and the ${ACUTE}etude`, "the cat and the étude"],
  [`by ${ACUTE}Emile`, "by Émile"],
])("accents that are drawn apart: %#", async (drawn, text) => {
  expect((await textOf([`[(${drawn})] TJ`])).replaceAll("\u00ad", "")).toBe(text);
});

test("a footnote's mark is parted from its word, and a power is not", async () => {
  const raised = (text: string) => `/F 8 Tf 4 Ts (${text}) Tj /F 12 Tf 0 Ts`;
  expect(await textOf([`(light) Tj ${raised("12")} ( per km) Tj ${raised("2")}`])).toBe("light 12 per km2");
});

test("right-to-left words that are drawn from the left are read from the right", () => {
  const piece = (str: string, at: number) => ({
    str,
    dir: str === " " ? "ltr" : "rtl",
    transform: [12, 0, 0, 12, 30 * at, 700],
    width: 30,
    height: 12,
    hasEOL: false,
  });
  expect(pageText(["עולם", " ", "שלום"].map(piece))).toBe("שלום עולם");
});

test("the command reads a font that refers to one of Adobe's character maps", () => {
  const system = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>";
  const descriptor = "/FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>";
  const font = `/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3${system}${descriptor}>>]`;
  const folder = scratch({ "a.pdf": pdf(["<938c8b9e> Tj"], "", font) });
  latentJson(folder, ["index", "a.pdf"]);
  expect(latentJson(folder, ["show", "a.pdf"]).text).toBe("東京");
});
