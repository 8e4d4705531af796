import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { bibEntries } from "../../src/sources/references/bibtex.js";
import { withoutTex } from "../../src/sources/tex.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import { file, records, utf16 } from "./support.js";

const RIS = `TY  - JOUR
AU  - Müller, A.
AU  - Ode, B.
TI  - Tides of the
  northern sea
AB  - Les marées élevées ont été mesurées à côté de la côte.
It is long.
PY  - 2019/05/01/
T2  - Seas
KW  - tide
moon
DO  - https://doi.org/10.1000%2Fone
ER  - 

TY  - BOOK
T1  - Bread
Y1  - 2004
ER  - 
`;

const MEDLINE = `
PMID- 11
DP  - 2019 May
TI  - Tides of the
      northern sea
LID - S0001 [pii]
LID - 10.1000/one [doi]
AB  - Les marées élevées ont été mesurées à côté de la côte.
      It is long.
FAU - Müller, A.
AU  - Müller A
FAU - Ode, B.
JT  - Seas
OT  - tide
MH  - *moon

PMID- 12
DP  - 2004
BTI - Bread
`;

const WEB_OF_SCIENCE = `FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Müller, A.
   Ode, B.
TI Tides of the
   northern sea
SO Seas
DE tide; moon
AB Les marées élevées ont été mesurées à côté de la côte.
   It is long.
PY 2019
DI 10.1000/one
UT WOS:1
ER

PT B
TI Bread
PY 2004
UT WOS:2
ER

EF`;

const ENDNOTE = `%0 Journal Article
%T Tides of the northern sea
%A Müller, A.
%A Ode, B.
%J Seas
%D 2019
%K tide
moon
%R 10.1000/one
%X Les marées élevées ont été mesurées à côté de la côte. It is long.

%0 Book
%T Bread
%D 2004
`;

const TABBED = `PT\tAU\tTI\tSO\tDE\tAB\tPY\tDI\tUT
J\tMüller, A.; Ode, B.\tTides of the northern sea\tSeas\ttide; moon\tLes marées élevées ont été mesurées à côté de la côte. It is long.\t2019\t10.1000/one\tWOS:1\t
B\t\tBread\t\t\t\t2004\t\tWOS:2\t
`;

const BIBTEX = String.raw`% A library
@string{seas = "Seas"}
@article{tides,
  author = {M{\"u}ller, A. and Ode, B.},
  title = {{T}ides of the
     northern sea},
  abstract = "Les marées élevées ont été mesurées à côté de la c\^ote. It is long.",
  journal = seas, year = 2019,
  keywords = {tide, moon},
  doi = {10.1000/one}
}
@comment{not an entry}
@book(bread, title = {Bread}, date = {2004-02-01})
`;

const PAPERS = [
  {
    title: "Tides of the northern sea",
    text: "Les marées élevées ont été mesurées à côté de la côte. It is long.",
    metadata: {
      authors: ["Müller, A.", "Ode, B."],
      year: 2019,
      journal: "Seas",
      keywords: ["tide", "moon"],
      doi: "10.1000/one",
    },
  },
  { title: "Bread", text: "", metadata: { year: 2004 } },
];

const lowerTags = (text: string) => text.replace(/^[A-Z][A-Z\d]{1,3}\b/gm, (tag) => tag.toLowerCase());

describe.each([
  ["ris", RIS, ["10.1000/one", undefined], lowerTags(RIS)],
  ["nbib", MEDLINE, ["11", "12"], lowerTags(MEDLINE)],
  ["ciw", WEB_OF_SCIENCE, ["WOS:1", "WOS:2"], lowerTags(WEB_OF_SCIENCE)],
  ["enw", ENDNOTE, ["10.1000/one", undefined], ENDNOTE],
  ["tsv", TABBED, ["WOS:1", "WOS:2"], TABBED.replace(/.*/, (header) => header.toLowerCase())],
  ["bib", BIBTEX, ["tides", "bread"], BIBTEX.replace(/@\w+|\w+ =/g, (name) => name.toUpperCase())],
])("an export in .%s", (extension, text, ids, otherCase) => {
  test.each([
    ["as it is", `a.${extension}`, text],
    ["as text", "a.txt", text],
    ["in another letter case", `A.${extension.toUpperCase()}`, otherCase],
    ["from Windows", "a.txt", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["from an old Mac", `a.${extension}`, text.replaceAll("\n", "\r")],
    ["in UTF-16", "a.txt", utf16(text)],
    ["in Windows-1252", `a.${extension}`, Buffer.from(text, "latin1")],
    ["gzipped", `a.${extension}.gz`, gzipSync(text)],
  ])("%s", async (_, name, content) => {
    expect(await records(name, content)).toMatchObject(
      PAPERS.map((paper, at) => ({ ...paper, id: ids[at] })),
    );
  });

  test("is no document under any name, and a note that quotes it is one", async () => {
    expect(await readDocument(file("a.txt", text))).toBeUndefined();
    const note = `${"I should read these before the meeting.\n".repeat(20)}\n${text}`;
    expect((await readDocument(file("note.txt", note))).text).toBe(note);
  });
});

test.each([RIS, MEDLINE, WEB_OF_SCIENCE])("an export may be copied from a web page: %#", async (text) => {
  const copied = text
    .replace(/(?<=\S) +(?=.)/g, (spaces) => "\u00a0".repeat(spaces.length))
    .replaceAll("-", "–");
  expect(await records("a.txt", copied)).toMatchObject(PAPERS);
});

test("biblatex's subtitle is part of the title", async () => {
  const [{ title }] = await records("a.bib", "@book{a, title={Deep Water}, subtitle={A History}}");
  expect(title).toBe("Deep Water: A History");
});

test("the lines that a database puts around each record do not make a note of an export", async () => {
  let number = 0;
  const framed = RIS.replace(
    /^TY/gm,
    () => `Record #${++number} of 2\nProvider: a library of trials and reviews\n\nTY`,
  );
  expect(await records("a.txt", framed)).toMatchObject(PAPERS);
});

test("a record of RIS that lacks its end takes nothing from the next", async () => {
  expect(await records("a.ris", RIS.replaceAll("ER  - \n", ""))).toMatchObject(PAPERS);
});

test("a file that is named as references and holds none is refused", async () => {
  await expect(records("a.ris", "<html>Please sign in</html>")).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
});

describe("BibTeX", () => {
  test("a stray sign in one value costs no other field or entry", () => {
    const odd = fc.array(fc.constantFrom("{", "}", '"', "%", "#", "@", "$", ",", " word "), { maxLength: 4 });
    fc.assert(
      fc.property(odd, (signs) => {
        const text = `@misc{a,\n title = {One},\n note = {x${signs.join("")}x},\n year = {2001}\n}\n@misc{b, title = {Two}}`;
        const read = [...bibEntries(text)].map(({ fields }) => [fields.get("title"), fields.get("year")]);
        expect(read).toEqual([
          ["One", "2001"],
          ["Two", undefined],
        ]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("an entry has the year of the book that it refers to", async () => {
    const text = "@incollection{a, title={Part}, crossref={B}}\n@book{b, title={Whole}, year=1977}";
    expect((await records("a.bib", text))[0]).toMatchObject({ title: "Part", metadata: { year: 1977 } });
  });

  test("a body's name is one author", async () => {
    const [{ metadata }] = await records(
      "a.bib",
      "@misc{a, title={T}, author={{Food and Drug Office} AND Ode, B.}}",
    );
    expect(metadata.authors).toEqual(["Food and Drug Office", "Ode, B."]);
  });

  test.each([
    [
      String.raw`Erd\H{o}s, {\L}ukasz, Fran\c cois, na\"{\i}ve, Stra\ss e`,
      "Erdős, Łukasz, François, naïve, Straße",
    ],
    [String.raw`{\it In vivo} \emph{and} \textbf{so}`, "In vivo and so"],
    [String.raw`CO$_2$ and $\alpha$-helix`, "CO2 and α-helix"],
    [String.raw`50% cost $5 or $10, R\&D`, "50% cost $5 or $10, R&D"],
    [
      String.raw`$\frac{1}{2}$ \textcolor{red}{dose} \href{x.test}{here} \url{x.test/~a}`,
      "1/2 dose here x.test/~a",
    ],
    ["1990--1995", "1990–1995"],
  ])("%s prints as %s", (tex, text) => {
    expect(withoutTex(tex)).toBe(text);
  });
});

test("exports that overlap are indexed side by side, and stay so", () => {
  const folder = scratch({ "one.ris": RIS, "found/two.txt": RIS, "found/cited.bib": BIBTEX });
  expect(latentJson(folder, ["index", "one.ris"]).added).toBe(2);
  expect(latentJson(folder, ["index", "found"])).toMatchObject({ added: 2, dataFiles: 1 });
  expect(latentJson(folder, ["index", "found", "one.ris"])).toMatchObject({ added: 0, unchanged: 4 });
  const { hits } = latentJson(folder, ["search", "tides", "--where", "keywords=moon"]);
  expect(hits.map(({ id }) => id).sort()).toEqual(["10.1000/one", "found/two.txt#10.1000/one"]);
});

test("standard input may be an export", () => {
  const folder = scratch();
  expect(latent(folder, ["index", "-"], MEDLINE).status).toBe(0);
  expect(latentJson(folder, ["show", "12"]).title).toBe("Bread");
});
