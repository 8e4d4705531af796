import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { decodeCork } from "../../src/sources/documents/pdf/cork.js";
import { pageText } from "../../src/sources/documents/pdf/text.js";
import { rejoinWords } from "../../src/sources/documents/pdf/words.js";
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

test("Japanese that is set wide is closed up, and the cells of a table are not", () => {
  expect(rejoinWords(["東 京 都の\n人口"])).toBe("東京都の人口");
  expect(rejoinWords(["人口 面積"])).toBe("人口 面積");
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

test("right-to-left words are read from the right, and a number among them stands apart", () => {
  const piece = (str: string, left: number) => ({
    str,
    dir: /\p{L}/u.test(str) ? "rtl" : "ltr",
    fontName: "F",
    transform: [12, 0, 0, 12, left, 700],
    width: 30,
    height: 12,
    hasEOL: false,
  });
  expect(pageText([piece("עולם", 0), piece(" ", 30), piece("שלום", 60)])).toBe("שלום עולם");
  expect(pageText([piece("שלום", 68), piece("2024", 34), piece("עולם", 0)])).toBe("שלום 2024 עולם");
});

test("a font of TeX's that names no characters is read by its codes, and another is left alone", () => {
  const pieces = [
    { fontName: "F", str: "Erd\xaes \x15 Stra\xffe" },
    { fontName: "F", str: "o\x1ece" },
    { fontName: "G", str: "Acme\xae" },
  ];
  expect(decodeCork(pieces as never, new Set()).map(({ str }) => str)).toEqual([
    "Erdős – Straße",
    "office",
    "Acme®",
  ]);
});

test("a word is mended across a page's end, past a footnote and a header", async () => {
  const pages = [
    ["rhinoceros or rhinoc-", "1 A note.", "7"],
    ["Animals 8", "eros, they say"],
  ];
  expect(await textOf(pages)).toBe("rhinoceros or rhinoceros,\n1 A note.\n7\fAnimals 8\nthey say");
  expect(await textOf([["the size of a head-", "7"], ["size and weight"]])).toBe(
    "the size of a head-\n7\fsize and weight",
  );
});

test("the command reads a font that refers to one of Adobe's character maps", () => {
  const system = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>";
  const descriptor = "/FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>";
  const font = `/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3${system}${descriptor}>>]`;
  const folder = scratch({ "a.pdf": pdf(["<938c8b9e> Tj"], "", font) });
  latentJson(folder, ["index", "a.pdf"]);
  expect(latentJson(folder, ["show", "a.pdf"]).text).toBe("東京");
});
