import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { packDirections, unpackDirections } from "../../src/site/vectors.js";
import { docx } from "../sources/support.js";
import { latent, latentJson, root, scratch, writeFiles } from "../support/cli.js";
import { indexOf, jsonLines, openIndex, subjectDocuments } from "../support/corpora.js";
import { NOTES } from "../support/notes.js";
import { contentOf, engineOf, filesIn, sitePages } from "./support.js";

async function exported(files, options = {}) {
  const folder = scratch(files);
  const index = await openIndex(join(folder, "latent.db"));
  await index.sync(join(folder, "site"));
  const out = join(folder, "site/search");
  await index.exportSite(out, { publishSources: true, ...options });
  return { folder, index, out, ...engineOf(out) };
}
const SOURCES = { publishSources: true };
const note = (fields: string, text = "The ship left the harbour.") => `---\n${fields}\n---\n${text}\n`;

describe("an exported site's search", () => {
  test.each([
    ["harbour captain", {}],
    ["albatross", {}],
    ["quasar", { passages: 3 }],
    ["telscope", {}],
    ["bread ov", { typing: true }],
    ["s*", {}],
    ['"saffron came" -albatros', {}],
    ["oven -butter", {}],
    ["almanac comet", {}],
    ["ship", { where: "title~*sea-1*" }],
  ])("has the command's keyword hits, snippets and headings for %s", async (query, options) => {
    const { index, search } = await exported(sitePages("site"));
    const shown = ({ hits, corrections }) => ({
      corrections,
      hits: hits.map(({ title, heading, snippet, highlights, score }) => {
        // A site's snippet does not repeat its heading.
        const from = snippet.startsWith(`${heading} `) ? heading.length + 1 : 0;
        const marked = highlights.filter(([start]) => start >= from).map((span) => snippet.slice(...span));
        return [title, heading, snippet.slice(from), marked, score.toFixed(4)];
      }),
    });
    const expected = index.search(query, { ...options, mode: "keyword" });
    expect(expected.hits.length).toBeGreaterThan(0);
    expect(shown(await search(query, { ...options, mode: "keyword" }))).toEqual(shown(expected));
  });

  test("finds by meaning, with nearly the command's cosines", async () => {
    const { index, search } = await exported(sitePages("site"));
    const exact = new Map(
      index.search("mast", { mode: "semantic", limit: 40 }).hits.map(({ title, score }) => [title, score]),
    );
    for (const { title, score } of (await search("mast", { mode: "semantic" })).hits)
      expect(Math.abs(score - exact.get(title)!)).toBeLessThan(0.02);
    const { hits } = await search("mast");
    expect(
      hits.filter(({ highlights, id }) => highlights.length === 0 && id.includes("sea")).length,
    ).toBeGreaterThan(0);
  });

  test("links to a page's anchor, and has the command's related documents", async () => {
    const { index, search, engine } = await exported(sitePages("site"));
    expect((await search("saffron")).hits[0]).toMatchObject({
      id: "long read.html",
      url: "long%20read.html#part%201",
      heading: "On food",
    });
    const expected = (await index.related()).related["site/pages/sea-0.html"].slice(0, 3);
    for (const name of ["pages/sea-0.html", "pages/sea-0"]) {
      const { hits } = await engine.related([name], { limit: 3 });
      expect(hits.map(({ id, title, score }) => ({ id: `site/${id}`, title, score }))).toEqual(expected);
    }
    await expect(engine.related(["absent.html"], {})).rejects.toMatchObject({ code: "UNKNOWN_ID" });
  });

  test("fetches a small share of a large site, and nothing twice", async () => {
    const folder = scratch();
    const index = await openIndex(":memory:");
    await index.sync(join(root, "corpora/state-of-the-union.jsonl.gz"));
    const { files } = await index.exportSite(folder, SOURCES);
    const { search, fetched } = engineOf(folder);
    for (let round = 0; round < 2; round++) expect((await search("health insurance")).hits).toHaveLength(10);
    expect(fetched.length).toBeLessThan(files / 20);
    expect([new Set(fetched).size, fetched.includes("lexicon.bin")]).toEqual([fetched.length, false]);
  });

  test("finds related words and synonyms, corrects no real word, and judges as the library does", async () => {
    const index = await indexOf(NOTES, { synonyms: ["wlan => wifi", "zorblax => nowhere"] });
    const out = scratch();
    await index.exportSite(out, SOURCES);
    const { search } = engineOf(out);
    for (const query of ["physician", "wlan", "broad", "appendicitis", "sick kids"]) {
      const [own, library] = [await search(query), index.search(query)];
      const { id, weak, relevance } = library.hits[0];
      expect(own.hits[0]).toMatchObject({ id, weak, relevance: expect.closeTo(relevance, 1) });
      expect(own.corrections).toEqual([]);
    }
    expect(contentOf(out)).not.toContain("zorblax");
  });

  test("knows nothing of a document that was removed", async () => {
    const index = await indexOf([...subjectDocuments(60), { id: "gone", text: "ship zorblax" }]);
    await index.remove(["gone", "sea-0"]);
    const out = scratch();
    await index.exportSite(out, SOURCES);
    expect(contentOf(out)).not.toMatch(/zorblax|"sea-0"/);
    expect((await engineOf(out).search("ship")).hits).toHaveLength(10);
  });
});

test("packed vectors keep their directions", () => {
  const vector = fc.array(
    fc.oneof({ arbitrary: fc.constant(0), weight: 30 }, fc.integer({ min: -9, max: 9 })),
    { minLength: 700, maxLength: 700 },
  );
  fc.assert(
    fc.property(fc.array(vector, { minLength: 1, maxLength: 4 }), (given) => {
      const rows = [...given, [...Array(699).fill(0), 3]].map((entries) => Float32Array.from(entries));
      const unpacked = new Float32Array(700 * rows.length);
      unpackDirections(packDirections(rows, 700, 0.02), 700, unpacked, 700);
      rows.forEach((row, i) => {
        const other = unpacked.subarray(700 * i, 700 * i + 700);
        const product = row.reduce((sum, value, j) => sum + value * other[j], 0);
        expect(product).toBeGreaterThanOrEqual(0.99 * Math.hypot(...row) * Math.hypot(...other));
        expect(other.some(Boolean)).toBe(row.some(Boolean));
      });
    }),
    { seed: 1, numRuns: 20 },
  );
});

describe("URLs", () => {
  const FILES = {
    "site/a/plain.md": note("title: plain", "## First step\n\nx\n\n## First step\n\nThe ship."),
    "site/a/own.md": note("title: own", "## Other {#chosen}\n\nThe ship."),
    "site/a/index.md": note("title: front"),
    "site/a/b.md": note("title: permalink\nPermalink: /start/\nslug: other"),
    "site/a/c.md": note("title: url\nurl: https://example.org/c?d=1"),
    "site/a/d.md": note("title: slug\nslug: née"),
    "site/a/e.md": note("title: pattern\npermalink: /:year/:title/"),
  };
  const urls = async (options) =>
    Object.fromEntries(
      (await (await exported(FILES, options)).search("ship")).hits.map(({ title, url }) => [title, url]),
    );

  test("come from the path, unless the front matter has one", async () => {
    expect(await urls({})).toEqual({
      plain: "a/plain/#first-step-1",
      own: "a/own/#chosen",
      front: "a/",
      permalink: "start/",
      url: "https://example.org/c?d=1",
      slug: "a/n%C3%A9e/",
      pattern: "a/e/",
    });
    expect(await urls({ markdownUrls: "html" })).toMatchObject({ own: "a/own.html#chosen", front: "a/" });
  });

  test("are never scripts", () =>
    expect(exported({ "site/a.md": note("url: ' JavaScript:alert(1)'") })).rejects.toThrow(
      /a\.md .*no web address/,
    ));

  test("need a root that holds every file", () => {
    const folder = scratch({ "one/a.md": "ship", "two/b.md": "boat" });
    latentJson(folder, ["index", "one", "two"]);
    expect(latent(folder, ["export", "site", "--publish-sources", "--out", "o"]).stderr).toContain("--root");
    expect(
      latent(folder, ["export", "site", "--publish-sources", "--out", "o", "--root", "one"]).stderr,
    ).toMatch(/outside --root.*two\/b\.md/);
    expect(existsSync(join(folder, "o"))).toBe(false);
  });
});

describe("what is published", () => {
  const SECRETS = {
    "site/a.md": note(
      "title: A\ntags: [tagword]\naliases: [aliasword]\ndescription: aboutword\nreviewer: someword\nyear: 2020",
    ),
  };

  test("is only the metadata that is named, also among the terms, and no local path", async () => {
    const { out, folder } = await exported(SECRETS);
    expect(contentOf(out)).not.toMatch(/tagword|aliasword|aboutword|someword|site\/a\.md/);
    expect(contentOf(out)).not.toContain(folder);
    const chosen = await exported(SECRETS, { fields: ["Tags", "year"] });
    expect((await chosen.search("tagword", { where: "year>2019" })).hits[0].metadata).toEqual({
      tags: ["tagword"],
      year: 2020,
    });
    expect(contentOf(chosen.out)).not.toMatch(/aliasword|aboutword|someword/);
    await expect(exported(SECRETS, { fields: ["tgas"] })).rejects.toMatchObject({ code: "UNKNOWN_FIELD" });
  });

  test("is a searched field only if that is named, and then finds its page", async () => {
    const folder = scratch(SECRETS);
    latentJson(folder, ["index", "site", "--search-field", "reviewer", "--search-field", "year:2"]);
    latentJson(folder, ["export", "site", "--publish-sources", "--out", "o", "--fields", "year"]);
    expect(contentOf(join(folder, "o"))).not.toMatch(/someword|"reviewer"/);
    expect((await engineOf(join(folder, "o")).search("2020")).hits).toHaveLength(1);
    expect(latent(folder, ["info"]).stdout).toMatch(/Searched +the text, and reviewer:1, year:2/);
  });

  test("is not the path in a record's made id", () => {
    const folder = scratch({ "private/place/r.jsonl": jsonLines([{ text: "ship", url: "/r/" }]) });
    latentJson(folder, ["index", "private/place/r.jsonl"]);
    latentJson(folder, ["export", "site", "--publish-sources", "--out", "o"]);
    expect(contentOf(join(folder, "o"))).not.toContain("private/place");
  });

  test.each([
    ["b.md", note("draft: true")],
    ["b.md", "+++\nDraft = true\n+++\nship"],
    ["b.md", '{\n  "draft": true\n}\nship'],
    ["b.md", '---json\n{ "draft": true }\n---\nship'],
    ["b.md", "+++\n[extra]\nprivate = true\n+++\nship"],
    ["b.html", note("draft: true")],
    ["b.md", note("published: false")],
    ["b.md", note("status: Draft")],
    ["_drafts/b.md", "ship"],
  ])("is nothing, if %s is %j", (name, content) => {
    const folder = scratch({ "site/a.md": note("draft: false"), [`site/${name}`]: content });
    latentJson(folder, ["index", "site"]);
    expect(latent(folder, ["export", "site", "--publish-sources", "--out", "o"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`private: site/${name}.`),
    });
    expect(existsSync(join(folder, "o"))).toBe(false);
    latentJson(folder, ["index", "--exclude", "b.*"]);
    expect(latentJson(folder, ["export", "site", "--publish-sources", "--out", "o"]).documents).toBe(1);
  });

  test("is no page that a visitor should not find", async () => {
    const hidden = {
      "site/n.html": '<meta name="Robots" content="noindex, follow"><p>ship hiddenword',
      "site/r.html": '<meta http-equiv="refresh" content="0; url=/a/"><title>ship</title>',
      "site/404.html": "<p>No such ship.",
      "site/f.md": note("date: 2999-01-01", "ship hiddenword"),
      "site/p.md": note("permalink: false"),
    };
    const { index, out, search, engine } = await exported({
      ...SECRETS,
      ...hidden,
      "site/b.md": note("date: 2001-01-01"),
    });
    const { documents, warnings } = await index.exportSite(out, SOURCES);
    for (const name of Object.keys(hidden)) expect(warnings.join()).toContain(name);
    expect([
      documents,
      (await search("ship")).hits.length,
      (await engine.related(["a.md"], {})).hits.length,
    ]).toEqual([2, 2, 1]);
    expect(contentOf(out)).not.toContain("hiddenword");
  });

  test("is nothing, if a page has changed since it was indexed", async () => {
    const { folder, index, out } = await exported(sitePages("site"));
    writeFiles(folder, { "site/long read.html": "<p>Corrected." });
    await expect(index.exportSite(out)).rejects.toThrow(/changed since.*site\/long read\.html/);
  });

  test("is no page that has been deleted, even if the index has kept it", async () => {
    const gone = { "site/gone.html": "hiddenword", "site/post/index.html": "hiddenword" };
    const { folder, index, out } = await exported({ ...sitePages("site"), ...gone });
    rmSync(join(folder, "site/post/index.html"));
    await index.sync();
    rmSync(join(folder, "site/gone.html"));
    expect((await index.exportSite(out)).warnings.join()).toMatch(/deleted.*gone\.html.*post\/index\.html/);
    expect(contentOf(out)).not.toContain("hiddenword");
  });

  test("lacks a record that was removed, and needs no sync for that", () => {
    const folder = scratch({
      "r.jsonl": jsonLines([...subjectDocuments(9), { id: "x", text: "hiddenword" }]),
    });
    latentJson(folder, ["index", "r.jsonl"]);
    latentJson(folder, ["remove", "x"]);
    expect(latentJson(folder, ["export", "site", "--publish-sources", "--out", "o"]).documents).toBe(9);
  });

  test.each([
    ["a.md", "Text. %% hiddenword %%"],
    ["a.org", "#+DRAFT: true\n\nhiddenword"],
    ["a.html", note("title: A", "{% comment %}hiddenword{% endcomment %}")],
    ["a.html", '{\n  "draft": true\n}\n<p>hiddenword'],
    ["a.docx", docx("<w:p><w:r><w:t>hiddenword</w:t></w:r></w:p>")],
  ])("is nothing by default, if the site has the source %s", (name, content) => {
    const folder = scratch({ "site/page.html": "<p>ship", [`site/${name}`]: content });
    latentJson(folder, ["index", "site"]);
    expect(latent(folder, ["export", "site", "--out", "o"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(new RegExp(`public: site/${name}\\..*--publish-sources`)),
    });
    expect(existsSync(join(folder, "o"))).toBe(false);
  });

  test("is the same bytes, whatever the pages, elements and files that it leaves out hold", async () => {
    const secret = "hiddenword harbourings ship ship";
    const page = (extra) => `<meta name="robots" content="max-image-preview:none"><p>The harbour.${extra}`;
    const hiding = [
      "hidden",
      'style="color:red; display: none"',
      'aria-hidden="true"',
      'style="visibility:hidden"',
    ];
    const defaults = { publishSources: false };
    const plain = await exported({ ...sitePages("site"), "site/a.html": page("") }, defaults);
    const full = await exported(
      {
        ...sitePages("site"),
        "site/a.html": page(
          `${hiding.map((how) => `<span ${how}>${secret}</span>`).join("")}<dialog>${secret}</dialog>`,
        ),
        "site/n.html": `<meta name="robots" content="none"><p>${secret}`,
        "site/robots.txt": secret,
      },
      defaults,
    );
    expect(contentOf(full.out) === contentOf(plain.out)).toBe(true);
    expect((await full.search("harbour", { limit: 40 })).hits.map(({ id }) => id)).toContain("a.html");
  });

  test.each(["---\ntitle: a: b\n---\n", '+++\ntitle = "A\n+++\n', "---\ntitle: A\n\n"])(
    "is no page whose front matter cannot be parsed: %j",
    async (matter) => {
      const { index, out } = await exported({ ...SECRETS, "site/b.md": `${matter}hiddenword` });
      expect((await index.exportSite(out, SOURCES)).warnings.join()).toMatch(/front matter.*site\/b\.md/);
      expect(contentOf(out)).not.toContain("hiddenword");
    },
  );
});

describe("a new export", () => {
  test("leaves what a first one would, and other people's files", async () => {
    const { folder, index, out } = await exported(sitePages("site"));
    const theirs = ["mine.js", `${filesIn(out)[0].split("/")[0]}/mine.bin`];
    writeFiles(out, Object.fromEntries(theirs.map((name) => [name, "mine"])));
    rmSync(join(folder, "site/long read.html"));
    await index.sync();
    await index.exportSite(out);
    await index.exportSite(join(folder, "site/fresh"));
    expect(filesIn(out)).toEqual([...filesIn(join(folder, "site/fresh")), ...theirs].sort());
  });

  test.each([
    ["latent.js", "mine"],
    ["latent-files.json", '{"writtenByLatent": ["../a.md"]}'],
  ])("stops at a %s that is not its own", (name, content) => {
    const folder = scratch({ "a.md": "ship", [`o/${name}`]: content });
    latentJson(folder, ["index", "."]);
    expect(latent(folder, ["export", "site", "--publish-sources", "--out", "o"]).status).toBe(1);
    expect([filesIn(join(folder, "o")), readFileSync(join(folder, "o", name), "utf8")]).toEqual([
      [name],
      content,
    ]);
    expect(existsSync(join(folder, "a.md"))).toBe(true);
  });
});
