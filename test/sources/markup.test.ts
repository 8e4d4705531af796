import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { withoutEncodedBlocks } from "../../src/sources/encoded.js";
import { withoutMarkup } from "../../src/sources/records/markup.js";
import { file, jsonLines, records } from "./support.js";

describe("markup in a record", () => {
  test.each([
    ["<p>One &amp; two</p><p>three<br>four</p>", "One & two\n\nthree\nfour"],
    ["<jats:title>Aim</jats:title><jats:p>CO<jats:sub>2</jats:sub> rises</jats:p>", "Aim\n\nCO2 rises"],
    ["p<0.05 in <i>E. coli</i>, and n>3", "p<0.05 in E. coli, and n>3"],
    ['See <A HREF="http://x.test/a">this</A><script>hidden()</script>', "See this"],
    ["&lt;p&gt;Escaped &amp;amp; again&lt;/p&gt;", "Escaped & again"],
    ["<![CDATA[<ns4:p>So <tex-math>\\usepackage{x}</tex-math>far</ns4:p>]]>", "So far"],
    ["light<sup>1</sup> over km<sup>2</sup>", "light 1 over km2"],
  ])("%j is read as %j", (typed, text) => {
    expect(withoutMarkup(typed)).toBe(text);
  });

  test.each([
    "if a<b and c>d then",
    "a List<String> of <name> or <a@b.test>",
    "the <p> element, and `<b>bold</b>`",
    "why does <script>alert(1)</script> run",
    "R&D at a?x=1&copy=2 <3",
  ])("%j is plain text", (text) => {
    expect(withoutMarkup(text)).toBe(text);
  });

  test("leaves the title and the text, but not the metadata", async () => {
    const record = { title: "<i>Mus</i> &amp; co", text: "<p>Mice</p>", note: "<b>x</b>" };
    expect(await records("a.jsonl", jsonLines(record))).toMatchObject([
      { title: "Mus & co", text: "Mice", metadata: { note: "<b>x</b>" } },
    ]);
  });
});

describe("encoded blocks", () => {
  const noise = createHash("shake256", { outputLength: 700 }).digest();
  const base64 = noise.toString("base64");
  const wrapped = base64.replace(/.{76}/g, "$&\n");
  const uuencoded = [0, 60, 120, 180].map(
    (start) =>
      `M${String.fromCharCode(...noise.subarray(start, start + 60).map((byte) => 33 + (byte % 64)))}`,
  );

  test.each([base64, wrapped, wrapped.replace(/^/gm, "> "), uuencoded.join("\n")])(
    "go, and leave every word on its line: %#",
    (block) => {
      const text = `before\n${block}\nafter`;
      const kept = withoutEncodedBlocks(text);
      expect(kept.match(/\w+/g)).toEqual(["before", "after"]);
      expect(kept.split("\n")).toHaveLength(text.split("\n").length);
    },
  );

  test.each([
    ["a key", base64.slice(0, 88)],
    ["a gene", "ACGTTGCA".repeat(60)],
    ["a list of hashes", noise.toString("hex").replace(/.{64}/g, "$&\n")],
    ["long names", "AbstractSingletonProxyFactoryBeanDefinitionParserDelegateImplementation\n".repeat(5)],
  ])("%s is text", (_, text) => {
    expect(withoutEncodedBlocks(text)).toBe(text);
  });

  test("are left out of notes and of records", async () => {
    const text = `A plan\n\n~~~compressed-json\n${wrapped}\n~~~\n`;
    const [note, [record]] = [
      await readDocument(file("a.md", text)),
      await records("a.json", jsonLines({ text })),
    ];
    for (const read of [note, record]) expect(read.text).toMatch(/^A plan[\s~]*(?:compressed-json)?[\s~]*$/);
  });
});
