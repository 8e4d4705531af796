import { expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { limits } from "../../src/sources/limits.js";
import { latentJson, scratch } from "../support/cli.js";
import { docx, file, zip } from "./support.js";

async function read(name: string, content: Uint8Array) {
  const document = (await readDocument(file(name, content), {}))!;
  return { ...document, headings: document.outline.map(({ start, end }) => document.text.slice(start, end)) };
}

const shape = (type: string, ...paragraphs: string[]) =>
  `<p:sp><p:nvSpPr><p:nvPr>${type && `<p:ph type="${type}"/>`}</p:nvPr></p:nvSpPr>${paragraphs.map((runs) => `<a:p>${runs}</a:p>`).join("")}</p:sp>`;
const run = (text: string, properties = "") => `<a:r><a:rPr ${properties}/><a:t>${text}</a:t></a:r>`;
const relationships = (...links: string[][]) =>
  `<Relationships>${links.map(([id, type, target]) => `<Relationship Id="${id}" Type="http://x.test/${type}" Target="${target}"/>`).join("")}</Relationships>`;

test("a presentation has a page for each slide, in its own order, with the speaker's notes", async () => {
  const deck = zip({
    "ppt/presentation.xml":
      '<p:presentation><p:sldId id="256" r:id="b"/><p:sldId id="257" r:id="a"/></p:presentation>',
    "ppt/_rels/presentation.xml.rels": relationships(
      ["a", "slide", "slides/slide1.xml"],
      ["b", "slide", "/ppt/slides/slide2.xml"],
    ),
    "ppt/slides/slide2.xml": `<p:sld>${shape("", `${run("Hi")}${run("gh")}<a:br/>${run("water")}`)}${shape("ctrTitle", run("Tides"))}${shape("sldNum", run("1"))}</p:sld>`,
    "ppt/slides/slide1.xml": `<p:sld>${shape("title", run("Neaps"))}${shape("body", run("large", 'strike="sngStrike"') + run(" small"))}</p:sld>`,
    "ppt/slides/_rels/slide1.xml.rels": relationships(["n", "notesSlide", "../notesSlides/notesSlide1.xml"]),
    "ppt/notesSlides/notesSlide1.xml": `<p:notes>${shape("body", run("Mention the moon."))}</p:notes>`,
  });
  expect(await read("a.pptx", deck)).toMatchObject({
    title: "Tides",
    text: "Tides\n\nHigh water\fNeaps\n\n~~large~~ small\n\nMention the moon.",
    locator: "page",
    headings: ["Tides", "Neaps"],
  });
});

test("a hit on an untitled slide has no heading", () => {
  const deck = zip({
    "ppt/presentation.xml": '<p:presentation><p:sldId r:id="a"/><p:sldId r:id="b"/></p:presentation>',
    "ppt/_rels/presentation.xml.rels": relationships(["a", "slide", "a.xml"], ["b", "slide", "b.xml"]),
    "ppt/a.xml": `<p:sld>${shape("title", run("Tides"))}</p:sld>`,
    "ppt/b.xml": `<p:sld>${shape("", run("An albatross"))}</p:sld>`,
  });
  const folder = scratch({ "a.pptx": deck });
  latentJson(folder, ["index", "a.pptx"]);
  const [{ page, heading }] = latentJson(folder, ["search", "albatross"]).hits;
  expect([page, heading]).toEqual([2, undefined]);
});

test("an OpenDocument text has its headings and notes, and no comments, deletions or hidden text", async () => {
  const content = `<office:document-content><office:automatic-styles>
    <style:style style:name="T1" style:parent-style-name="Secret"/>
    <style:style style:name="T2"><style:text-properties style:text-line-through-style="solid"/></style:style>
    </office:automatic-styles><office:body><office:text>
    <text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>
    <text:h>Tides</text:h>
    <text:p>The<text:s/>sea<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note.</text:p></text:note-body></text:note> rises<office:annotation><text:p>comment</text:p></office:annotation><text:span text:style-name="T1">hidden</text:span><text:tab/><text:span text:style-name="T2">twice</text:span> &lt;daily&gt;</text:p>
    </office:text></office:body></office:document-content>`;
  const document = zip({
    "content.xml": content,
    "styles.xml":
      '<s><style:style style:name="Secret"><style:text-properties text:display="none"/></style:style></s>',
    "meta.xml": "<m><meta:keyword>sea</meta:keyword></m>",
  });
  expect(await read("a.odt", document)).toMatchObject({
    title: "Tides",
    text: "Tides\n\nThe sea rises ~~twice~~ <daily>\n\nA note.",
    metadata: { keywords: ["sea"] },
  });
});

const BOOK = {
  "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
  "book/content.opf": `<package><metadata><dc:title>Almanac</dc:title><dc:creator>Port Office</dc:creator></metadata>
    <item id="b" href="a%20b.xhtml" media-type="application/xhtml+xml"/><item id="a" href="z.xhtml#top" media-type="application/xhtml+xml"/>
    <itemref idref="a"/><itemref idref="b"/></package>`,
  "book/z.xhtml": "<html><head><title>z</title></head><body><h1>Spring</h1><p>Thaw.</p></body></html>",
  "book/a b.xhtml": "<html><body><h1>Summer</h1><p>Calm.</p></body></html>",
};

test("a book is the pages of its spine", async () => {
  expect(await read("a.epub", zip(BOOK))).toMatchObject({
    title: "Almanac",
    text: "Spring\n\nThaw.\n\nSummer\n\nCalm.",
    metadata: { author: "Port Office" },
    headings: ["Spring", "Summer"],
  });
});

test("Word's struck text is marked", async () => {
  const body = "<w:p><w:r><w:rPr><w:strike/></w:rPr><w:t>old</w:t></w:r><w:r><w:t> new</w:t></w:r></w:p>";
  expect((await read("a.docx", docx(body))).text).toBe("~~old~~ new");
});

test.each([
  [
    "a.epub",
    () => zip({ ...BOOK, "META-INF/encryption.xml": '<e><CipherReference URI="book/z.xhtml"/></e>' }),
    "encrypted",
  ],
  ["a.odt", () => zip({ "META-INF/manifest.xml": "<m><manifest:encryption-data/></m>" }), "encrypted"],
  ["a.epub", () => zip({ "a.xml": "<a/>" }), "damaged"],
  ["a.odt", () => Buffer.from("text"), "damaged"],
  ["a.pptx", () => docx(""), "damaged"],
  ["a.epub", () => zip({ ...BOOK, "book/z.xhtml": " ".repeat(limits.documentXmlBytes) }), "limit of 50 MB"],
])("%s is refused with its reason (%#)", async (name, content, reason) => {
  await expect(read(name, content())).rejects.toThrow(reason);
});
