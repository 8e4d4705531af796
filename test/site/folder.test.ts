import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildSite } from "../../src/index.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import { contentOf, engineOf } from "./support.js";

async function built(files: Record<string, string>, options = {}) {
  const folder = scratch(files);
  const report = await buildSite(folder, options);
  const { engine, search } = engineOf(join(folder, "search"));
  const { documents } = (await engine.list({ limit: 100 }))!;
  return { folder, report, search, documents, ids: documents.map(({ id }) => id) };
}

const STORY =
  "The ship left the harbour at dawn, and the captain kept the mast in view until the fog came down.";

describe("a hit's address", () => {
  test.each([
    ['<form id="find"><input id="box"></form><h1>Ships</h1><p>albatross', "a.html"],
    ['<div id="menu"><input id="box"></div><p>Hello<h2>Birds</h2><p>albatross', "a.html"],
    [
      '<h2 id="toc">List</h2><a name="one"></a><p>gull<a name="two"></a><hr><p><b>albatross</b>',
      "a.html#two",
    ],
    [
      '<p>Hello<section id="birds"><span id="old"></span><h2>Birds</h2><p>albatross</section>',
      "a.html#birds",
    ],
    ['<link rel="canonical" href="https://x.test/docs/a"><p>albatross', "a"],
    ['<noscript><meta http-equiv="refresh" content="0; url=b.html"></noscript><p>albatross', "a.html"],
    ['<link rel="canonical" href="https://elsewhere.test/copy/"><p>albatross', "a.html"],
  ])("in %s is %s", async (page, url) => {
    expect((await (await built({ "a.html": page })).search("albatross")).hits[0].url).toBe(url);
  });
});

test.each([
  [
    { "a/index.html": '<link rel="canonical" href="https://x.test/my%20docs/a/">x' },
    {},
    "/my%20docs/search/latent.js",
  ],
  [{ "a.html": `<a href="/docs/b/">b</a> ${STORY}`, "b/index.html": STORY }, {}, "/docs/search/latent.js"],
  [{ "a.html": STORY }, {}, "/search/latent.js"],
  [{ "a.html": STORY }, { base: 'x"y' }, "/x%22y/search/latent.js"],
])("the lines to paste have the site's base path (%#)", async (files, options, source) => {
  expect((await built(files, options)).report.html).toContain(`src="${source}"`);
});

test("tags and dates also come from JSON-LD and from an article's own links", async () => {
  const { documents } = await built({
    "a.html": `<script type="application/ld+json">{"datePublished": "2024-01-05"}</script><meta name="author" content="unpublished">
      <article><p>${STORY}<footer><a rel="tag" href="/t">#sea</a></footer></article><aside><a rel="tag" href="/u">other</a></aside>`,
  });
  expect(documents[0].metadata).toEqual({ tags: ["sea"], date: "2024-01-05" });
});

test("a theme with no landmarks is known by its class names, and a post may be called 404", async () => {
  const { folder, documents } = await built({
    "posts/404/index.html": `<div class="navbar">zorblax</div><div><time datetime="2024-01-05"></time><a rel="tag" href="/t">sea</a><p>${STORY}</div>
      <div class="sidebar">zorblax <time datetime="2020-01-01"></time></div><div class="footer">zorblax</div>`,
    "404.html": "zorblax",
  });
  expect(documents.map(({ metadata }) => metadata)).toEqual([{ tags: ["sea"], date: "2024-01-05" }]);
  expect(contentOf(join(folder, "search"))).not.toContain("zorblax");
});

test("a page with text of its own is no list, however many pages it links to", async () => {
  const posts = Object.fromEntries(
    [1, 2, 3, 4].map((n) => [
      `p${n}.html`,
      `<title>Post ${n}</title><h1>Post ${n}</h1><a href="tag.html">Sea</a><p>${n} ${STORY}`,
    ]),
  );
  const links = [1, 2, 3, 4].map((n) => `<li><a href="p${n}.html">Post ${n}</a>`).join("");
  const { ids } = await built({
    ...posts,
    "tag.html": `<title>Sea</title><h1>Sea</h1><h2><a href="p1.html">Post 1</a></h2><p>1 ${STORY}`,
    "all.html": `<h1>All</h1>${links}`,
    "guide.html": `<h1>Guide</h1><p>Read these in order, since each voyage builds on the one before.<p>The first is the shortest.<p>None needs a chart.${links}`,
    "others.html": `<h1>Others</h1>${links.replaceAll('href="', 'href="https://elsewhere.test/x/')}`,
  });
  expect(ids).toEqual(["guide.html", "others.html", ...Object.keys(posts)]);
});

test("only public pages are published", async () => {
  const { folder, ids, report } = await built(
    {
      "a.html": `<p>${STORY}<p hidden>zorblax<p data-latent-ignore>zorblax`,
      "b.html": '<meta name="robots" content="noindex">zorblax',
      "drafts/c.html": "zorblax",
      "legal/d.html": "zorblax",
      "e.md": "zorblax",
      "f.eml": "Subject: zorblax\n\nzorblax",
    },
    { exclude: ["legal"] },
  );
  expect([ids, contentOf(join(folder, "search")).includes("zorblax")]).toEqual([["a.html"], false]);
  expect(report.warnings).toEqual([
    "Left out, as marked noindex: b.html.",
    "Left out, as drafts: drafts/c.html.",
  ]);
});

test("captions and downloads do not stop the export of an index", () => {
  const folder = scratch({
    "site/a.html": STORY,
    "site/a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nzorblax",
  });
  latentJson(folder, ["index", "site"]);
  expect(latentJson(folder, ["export", "site", "--out", "out"]).documents).toBe(1);
});

test.each([
  [{ "site/a.html": "---\ntitle: A\n---\nx" }, "not built yet"],
  [{ "site/a.md": "x" }, "no HTML or PDF page"],
  [{ site: "x" }, "is no folder"],
])("a folder that is no built site is refused (%#)", (files, reason) => {
  expect(latent(scratch(files), ["site", "site"]).stderr).toContain(reason);
});
