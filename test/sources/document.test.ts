import { describe, expect, test, vi } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { docx, edited, file, pdf } from "./support.js";

const read = (name: string, content: string | Uint8Array) => readDocument(file(name, content), {});

test("text keeps its lines and is titled by its name", async () => {
  expect(await read("My notes.LOG", "a\r\n\r\n# b")).toEqual({
    title: "My notes",
    text: "a\n\n# b",
    metadata: {},
    locator: "line",
    outline: [],
  });
  expect((await read("empty.txt", "")).text).toBe("");
});

describe("Markdown", () => {
  test("each line keeps its words and loses its syntax", async () => {
    const lines = [
      ["---", ""],
      ["tags: [a]", ""],
      ["---", ""],
      ["# The *head*", "The head"],
      ["A [link](http://x.test/target), [another][r] and `code", "A link, another and code"],
      ["span` ![alt](p.png)<https://x.test> snake_case &amp;", "span alt snake_case &"],
      ["", ""],
      ["- [x] [[Page|label]][^1] one<br>two", "[✓] label one two → Page"],
      ["", ""],
      ["| a | b |", "a b"],
      ["|---|---|", ""],
      ["", ""],
      ["<div", ""],
      ['  class="x">caf&eacute; <script>hidden()', "café"],
      ["</script>shown</div>", "shown"],
      ["", ""],
      ["```js", ""],
      ["let *z*", "let *z*"],
      ["```", ""],
      ["[r]: http://x.test/reference", ""],
    ];
    const { title, text } = await read("a.MD", lines.map(([typed]) => typed).join("\r\n"));
    expect(text.split("\n")).toEqual(lines.map(([, shown]) => shown));
    expect(title).toBe("The head");
  });

  test.each([
    ["---\ntitle: T\ndate: 2024-01-02\ncode: 007\nn: 3\n---", "T", { date: "2024-01-02", code: "007", n: 3 }],
    ["---\ntitle: a: b\ntags:\n  - x\n---", "a: b", { tags: ["x"] }],
    ['+++\ntitle = "T"\ntags = ["x", "y"]\ndraft = false\n+++', "T", { tags: ["x", "y"], draft: false }],
    [
      '+++\ntitle = "T"\n"og:image" = "a"\nday = 2024-01-02\nabout = """\nTwo\nlines"""\n[taxonomies]\ntags = ["x"]\n[[resources]]\ntitle = "Photo"\n+++',
      "T",
      {
        tags: ["x"],
        "og:image": "a",
        day: "2024-01-02",
        about: "Two\nlines",
        resources: [{ title: "Photo" }],
      },
    ],
    ['+++\ntitle = "T\nsecret words\n+++', "a", {}],
    ["---\ntitle: T\nsecret words\ndraft: true\n---", "T", { draft: true }],
    ["---\ntitle: T\ndraft: true\n", "T", { draft: true }],
    ['{\n  "title": "T" secret\n}', "a", {}],
    ['{\n // secret\n "draft": true\n}', "a", {}],
    ["---toml\ndraft = true\n---", "a", { draft: true }],
    ["---\n__proto__: 1\n---", "a", JSON.parse('{"__proto__":1}')],
  ])("front matter %j", async (matter, title, metadata) => {
    const content = await read("a.md", `${matter}\nBody`);
    expect([content.title, content.text.trim()]).toEqual([title, "Body"]);
    expect(JSON.stringify(content.metadata)).toBe(JSON.stringify(metadata));
  });

  test.each(["---\nwords between rules\n\n---\nend", `${">".repeat(200)} words between`])(
    "no words are lost from %j",
    async (content) => {
      expect((await read("a.md", content)).text).toContain("words between");
    },
  );
});

describe("HTML", () => {
  test("gives what a reader reads, with words neither glued nor split", async () => {
    const page = `<title>A &amp; B</title><meta name="Author" content="Me"><style>p{}</style>
      <nav><a>Home</a></nav><div role="navigation">Menu</div><h1>Head</h1>
      <p>un<b>brok</b>en <a href="/target">link</a><br>next<script>x()</script>
      <table><tr><td>a<td>b<tr><td>c</table>`;
    expect(await read("a.html", page)).toMatchObject({
      title: "A & B",
      text: "Head\n\nunbroken link\nnext\n\na\tb\nc",
      metadata: { author: "Me" },
    });
  });

  test.each([
    ["light<sup><a href=#n>1</a></sup> over km<sup>2</sup>", "light 1 over km2"],
    ["<p><ruby>東<rp>(<rt>とう<rp>)</ruby>京</p><p>next", "東京\nとう\n\nnext"],
    ["<bdo dir=rtl>שלום</bdo> one<img src=x>two", "שלום one two"],
  ])("%s", async (page, text) => {
    expect((await read("a.html", page)).text).toBe(text);
  });

  test.each([
    ["iso-8859-2", "be6c75bb6f75e86bfd", "žluťoučký"],
    ["iso-8859-16", "ba69", "și"],
    ["iso-8859-5", "dcd8e0", "мир"],
    ["iso-8859-15", "63bd757220a4", "cœur €"],
  ])("a page in %s", async (charset, hex, text) => {
    const page = Buffer.concat([Buffer.from(`<meta charset="${charset}"><p>`), Buffer.from(hex, "hex")]);
    expect((await read("a.html", page)).text).toBe(text);
  });

  test("falls back on the first heading for a title", async () => {
    expect((await read("a.htm", "<h2>One <i>two</i></h2><h1>Three</h1>")).title).toBe("One two");
  });
});

test("PDF pages are parted by form feeds, broken words are mended, and nothing is printed", async () => {
  const printers = (["log", "warn"] as const).map((method) => vi.spyOn(console, method));
  const pages = [["an exam-", "ple, well-", "known"], [], ["well-known"]];
  expect(await read("paper.PDF", pdf(pages))).toMatchObject({
    title: "paper",
    text: "an exam\u00adple, well-known\f\fwell-known",
    locator: "page",
  });
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});

test("DOCX gives its title, and parts words at line breaks", async () => {
  const body =
    '<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Plan</w:t></w:r></w:p>' +
    "<w:p><w:r><w:t>one</w:t><w:br/><w:t>two</w:t></w:r></w:p>";
  expect(await read("a.docx", docx(body))).toMatchObject({ title: "Plan", text: "Plan\n\none\ntwo" });
});

const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`;

test.each([
  ["a page break", `${run("one")}<w:r><w:br w:type="page"/></w:r>${run("two")}`, "one two"],
  ["a carriage return", `${run("one")}<w:r><w:cr/></w:r>${run("two")}`, "one two"],
  ["a positional tab", `${run("one")}<w:r><w:ptab w:alignment="right"/></w:r>${run("two")}`, "one two"],
  ["hidden text", `${run("one")}<w:r><w:rPr><w:vanish/></w:rPr><w:t>two</w:t></w:r>`, "one"],
  [
    "a tracked change",
    `<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>${run("&lt;new&gt;")}</w:ins>`,
    "<new>",
  ],
  [
    "a text box",
    `${run("be")}<mc:AlternateContent>${["Choice", "Fallback"].map((form) => `<mc:${form}><w:txbxContent><w:p>${run("box")}</w:p></w:txbxContent></mc:${form}>`).join("")}</mc:AlternateContent>${run("side")}`,
    "beside box",
  ],
  ["a field", `<w:fldSimple w:instr="TITLE">${run("Plan")}</w:fldSimple>`, "Plan"],
  ["right-to-left text", `<w:dir w:val="rtl">${run("שלום")}</w:dir>`, "שלום"],
  [
    "ruby",
    `<w:r><w:ruby><w:rt>${run("とう")}</w:rt><w:rubyBase>${run("東")}</w:rubyBase></w:ruby></w:r>${run("京")}`,
    "東京 とう",
  ],
])("DOCX with %s", async (_, runs, words) => {
  expect((await read("a.docx", docx(`<w:p>${runs}</w:p>`))).text.replace(/\s+/g, " ")).toBe(words);
});

test("DOCX text that a style hides is not read", async () => {
  const styles =
    '<w:style w:styleId="A"><w:basedOn w:val="B"/></w:style><w:style w:styleId="B"><w:rPr><w:vanish/></w:rPr></w:style>';
  const body = `<w:p><w:pPr><w:pStyle w:val="A"/></w:pPr>${run("one")}</w:p><w:p><w:r><w:rPr><w:rStyle w:val="B"/></w:rPr><w:t>two</w:t></w:r>${run("three")}</w:p>`;
  const content = edited(docx(body), {
    "word/styles.xml": (xml) => xml.replace("</w:styles>", `${styles}</w:styles>`),
  });
  expect((await read("a.docx", content)).text).toBe("three");
});

describe("a notebook", () => {
  const cells = [
    { cell_type: "markdown", source: ["# Tides\n", "A *short* study"] },
    {
      cell_type: "code",
      source: "# no heading\nplot(moon)",
      outputs: [
        { text: ["fitted\n"] },
        { data: { "image/png": "iVBORw0KGgo", "text/plain": ["<Figure size 640x480>"] } },
      ],
    },
  ];

  test.each([{ cells }, { worksheets: [{ cells }] }])("is its cells: %#", async (notebook) => {
    const { title, text, outline } = await read("a.IPYNB", JSON.stringify({ ...notebook, nbformat: 4 }));
    expect([title, outline.length]).toEqual(["Tides", 1]);
    expect(text.replace(/\s+/g, " ").trim()).toBe("Tides A short study # no heading plot(moon) fitted");
  });
});

const KEY = `<${"ab".repeat(32)}>`;
const ENCRYPTION = `/ID[${KEY}${KEY}]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${KEY}/U${KEY}>>`;

test.each([
  ["scan.pdf", pdf([[]]), "scanned"],
  ["locked.pdf", pdf([["x"]], ENCRYPTION), "encrypted"],
  ["broken.pdf", "not a PDF", "damaged"],
  ["locked.docx", Buffer.from("d0cf11e0a1b11ae1", "hex"), "encrypted"],
  ["broken.docx", "not a zip", "damaged"],
  ["other.ipynb", "{}", "no cells"],
  ["old.rtf", "{\\rtf1 x}", "not supported"],
  ["program.bin", Buffer.from([127, 69, 76, 70, 2, 1, 0, 0, 0, 0]), "binary"],
])("%s is refused with its reason", async (name, content, reason) => {
  await expect(read(name, content)).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining(reason),
  });
});

test.each([
  ["a.md", "# One\n\ntext\n\nTwo *words*\n---\n\n```\n# code\n```", ["One", "Two words"]],
  ["a.rst", "=====\nOne\n=====\n\ntext\nmore\n---\n\nTwo\n---\n", ["One", "Two"]],
  ["a.adoc", "= One\n\ntext\n\n== Two", ["One", "Two"]],
  ["a.org", "* One\ntext\n** Two", ["One", "Two"]],
  ["a.tex", "\\section{One} text \\subsection*{Two}", ["One", "Two"]],
  [
    "a.html",
    '<h1> C# <a href="#x">#</a></h1><h2></h2><dl><dt>plain<dd>x<dt id="y">term<dd>z</dl>',
    ["C#", "term"],
  ],
])("the headings of %s", async (name, content, headings) => {
  const { text, outline } = await read(name, content);
  expect(outline.map(({ start, end }) => text.slice(start, end))).toEqual(headings);
});

test("a name between double underscores keeps them, and bold words do not", async () => {
  expect((await read("a.md", "Set __slots__ in __init__.py, __very soon__ or __Now__.")).text).toBe(
    "Set __slots__ in __init__.py, very soon or Now.",
  );
});
