// A blog that Hugo builds, searched in two browsers. Puppeteer drives them, since Playwright cannot drive a stock Firefox.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import puppeteer, { type Browser } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { staticHost } from "../../scripts/static-host.mjs";
import { splitNatively } from "../../src/text/unspaced.js";
import { executablePath, findProgram, OFFLINE } from "../support/browser.js";
import { latent, latentJson, root, scratch, writeFiles } from "../support/cli.js";
import { subjectDocuments } from "../support/corpora.js";
import { engineOf } from "./support.js";

const hugo = findProgram("hugo");
const BROWSERS = [
  {
    browser: "chrome",
    executablePath,
    args: [...OFFLINE, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  },
  { browser: "firefox", executablePath: findProgram("firefox-esr", "firefox") },
] as const;
const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000 });

const POSTS = subjectDocuments(24).map(({ id, text, metadata }, at) => ({
  id,
  tags: [metadata.subject, at % 2 === 0 ? "even" : "odd one", ...(at === 5 ? ["single"] : [])],
  date: `2024-${String(1 + (at % 12)).padStart(2, "0")}-${10 + (at % 13)}`,
  text,
}));
const SECTIONS =
  "## Tide-only tables\n\nTide tables, tide tables, and more tide tables.\n\n## 2.1. Tide tables\n\nThey are printed yearly.";
const THAI = [
  "ชาวประมงออกเรือไปหาปลาในทะเลตั้งแต่เช้ามืด",
  "โรงพยาบาลประจำจังหวัดเปิดให้บริการผู้ป่วยนอกทุกวัน",
  "นักเรียนกำลังเตรียมตัวสอบเข้ามหาวิทยาลัย",
  "การตั้งค่าเครื่องพิมพ์และรูปแบบย่อหน้าของเอกสาร",
  "รัฐบาลประกาศนโยบายเศรษฐกิจฉบับใหม่เมื่อวานนี้",
  "ความสัมพันธ์ระหว่างประเทศมีความสำคัญต่อการท่องเที่ยว",
];

describe.skipIf(!hugo)("a blog that Hugo builds", () => {
  const folder = mkdtempSync(join(tmpdir(), "latent-"));
  const site = join(folder, "public");
  let report;
  beforeAll(() => {
    cpSync(join(root, "test/site/blog"), folder, { recursive: true });
    for (const { id, tags, date, text } of POSTS)
      writeFiles(folder, {
        [`content/posts/${id}.md`]: `---\ntitle: Post ${id}\ndate: ${date}\ntags: ${JSON.stringify(tags)}\n---\n${text}.\n\n${id === "sea-0" ? SECTIONS : ""}`,
      });
    writeFiles(folder, {
      "content/about.md": "---\ntitle: About\n---\nI write. Start with [a post](/blog/posts/sea-0/).",
    });
    // As a user would, it builds once to learn the two lines, pastes them into the template, and builds again.
    const build = (search: string) => {
      execFileSync(hugo!, ["--quiet"], { cwd: folder, env: { ...process.env, HUGO_PARAMS_SEARCH: search } });
      return latentJson(folder, ["site", "public"]);
    };
    report = build(build("").html);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test("needs no flags, leaves out the pages that only list others, and leaves no index", async () => {
    const { documents } = (await engineOf(join(site, "search")).engine.list({ limit: 100 }))!;
    expect(documents.map(({ url }) => url).sort()).toEqual(
      ["about/", ...POSTS.map(({ id }) => `posts/${id}/`)].sort(),
    );
    expect(report.warnings.join(" ")).toContain("only list other pages: archive/index.html, index.html");
    expect(readdirSync(folder, { recursive: true }).filter((name) => /\.db/.test(String(name)))).toEqual([]);
    expect(latent(folder, ["site", "public", "--keep-lists", "--out", "public/all"]).stdout).toContain(
      '<script type="module" src="/blog/all/latent.js"></script>\n<latent-search></latent-search>',
    );
  });

  test("an index of it has each post's tags as a list, and its date", () => {
    const db = join(scratch(), "b.db");
    latentJson(folder, ["index", "public", "--db", db]);
    const found = (where: string) => latentJson(folder, ["list", "--where", where, "--db", db]).total;
    expect([found("keywords=single"), found("tags=odd one"), found("date>=2024-12-01")]).toEqual([1, 12, 2]);
    const exported = latentJson(folder, [
      "export",
      "site",
      "--out",
      scratch(),
      "--fields",
      "tags,date",
      "--db",
      db,
    ]);
    expect(exported.documents).toBe(POSTS.length + 1);
  });

  describe.each(BROWSERS.filter((one) => one.executablePath))("in $browser", (options) => {
    let browser: Browser;
    beforeAll(
      async () => void (browser = await puppeteer.launch({ ...options, args: [...(options.args ?? [])] })),
    );
    afterAll(() => browser?.close());

    async function open(path: string, served = site, base = "/blog/") {
      const host = await staticHost(served, base);
      const page = await browser.newPage();
      onTestFinished(() => page.close().then(host.close));
      await page.goto(host.url + path);
      const call = (name: string, ...args: unknown[]) =>
        page.evaluate(
          `import("${base}search/latent.js").then((module) => module.${name}(...${JSON.stringify(args)}))`,
        ) as Promise<any>; // eslint-disable-line @typescript-eslint/no-explicit-any
      const inElement = (expression: string) =>
        page.evaluate(`document.querySelector("latent-search").shadowRoot.${expression}`);
      const type = async (text: string) => {
        await inElement('querySelector("input").focus()');
        await page.keyboard.type(text);
      };
      const isListOpen = async () => (await inElement('querySelector("input").ariaExpanded')) === "true";
      return { host, page, call, inElement, type, isListOpen };
    }

    test("a hit has the article's own text and its canonical path, and lands on the exact heading", async () => {
      const { host, page, call, type, isListOpen } = await open("");
      const [{ id, text }] = POSTS.slice(1);
      const [hit] = (await call("search", `Post ${id}`)).hits;
      expect([hit.url, hit.title]).toEqual([`${host.url}posts/${id}/`, `Post ${id}`]);
      expect(hit.snippet.slice(0, 30)).toBe(text.slice(0, 30));
      expect((await call("search", "lighthouses", { mode: "keyword" })).hits).toEqual([]);
      await type("tide tables");
      await soon(isListOpen).toBe(true);
      await page.keyboard.press("Enter");
      await soon(() => page.url()).toBe(`${host.url}posts/sea-0/#21-tide-tables`);
    });

    test("lists a tag's posts by date, and finds related posts, also with a condition", async () => {
      const { host, call } = await open("posts/sea-0/");
      const tagged = POSTS.filter(({ tags }) => tags.includes("odd one")).sort((a, b) =>
        b.date.localeCompare(a.date),
      );
      const { documents, total, facets } = await call("list", {
        where: "tags=odd one",
        sort: "-date",
        limit: 3,
        facets: ["tags"],
      });
      expect(documents.map(({ url }) => url)).toEqual(
        tagged.slice(0, 3).map(({ id }) => `${host.url}posts/${id}/`),
      );
      expect([total, facets.tags[0]]).toEqual([12, { value: "odd one", documents: 12 }]);
      const { hits } = await call("related");
      expect(hits.slice(0, 5).map(({ metadata }) => metadata.tags[0])).toEqual(Array(5).fill("sea"));
      const odd = hits.filter(({ metadata }) => metadata.tags?.includes("odd one")).slice(0, 2);
      expect([odd.length, (await call("related", "./", { where: "tags=odd one", limit: 2 })).hits]).toEqual([
        2,
        odd,
      ]);
    });

    test("Enter opens nothing after Escape, or when it confirms a composition", async () => {
      const { page, inElement, type, isListOpen } = await open("about/");
      await type("harbour");
      await soon(isListOpen).toBe(true);
      await inElement(
        'addEventListener("click", (event) => { event.preventDefault(); window.opened = true; })',
      );
      await inElement(
        'querySelector("input").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229 }))',
      );
      await page.keyboard.press("Escape");
      await page.keyboard.press("Enter");
      expect(await page.evaluate("window.opened")).toBeUndefined();
      await page.keyboard.press("Enter");
      expect(await page.evaluate("window.opened")).toBe(true);
    });

    test("a request for the worker that is never answered ends in the error, and trying again works", async () => {
      const { host, page, inElement, type, isListOpen } = await open("about/");
      host.holds = (path) => path.endsWith("worker.js");
      await page.evaluate(
        "{ const wait = (window.wait = setTimeout); window.setTimeout = (job, time) => wait(job, Math.min(time, 1500)); }",
      );
      await type("harbour");
      await soon(() => inElement('querySelector(".note").textContent')).toBe(
        "The search could not be loaded.Try again",
      );
      host.holds = () => false;
      await page.evaluate("void (window.setTimeout = window.wait)");
      await inElement('querySelector("button").click()');
      await soon(isListOpen).toBe(true);
    });

    test("a hit in an older manual lands on the nearest named anchor, and never on a form's control", async () => {
      const filler = "<p>The harbour log goes on.".repeat(150);
      const own = scratch({
        "a.html": `<form><input id="searchbox"></form><h1>Gulls</h1><p>A petrel.<h2 id="toc">List</h2>${filler}<a name="mode"></a><p><b>An albatross.</b>${filler}`,
      });
      latentJson(own, ["site", "."]);
      const { host, page, call } = await open("a.html", own, "/");
      expect((await call("search", "petrel")).hits[0].url).toBe(`${host.url}a.html`);
      await page.evaluate(
        (url) => void (location.href = url),
        (await call("search", "albatross")).hits[0].url,
      );
      await soon(() => page.$eval("b", (word) => Math.abs(word.getBoundingClientRect().top))).toBeLessThan(
        50,
      );
    });

    test("Thai gives the hits that Node gives", async () => {
      const own = scratch(
        Object.fromEntries(THAI.map((text, at) => [`${at}.html`, `<meta charset="utf-8"><p>${text}`])),
      );
      latentJson(own, ["site", "."]);
      const { call } = await open("0.html", own, "/");
      const { search } = engineOf(join(own, "search"));
      const shown = ({ hits }) => hits.map(({ id, highlights }) => [id, highlights]);
      for (const query of [...THAI, ...THAI.flatMap(splitNatively)])
        expect([query, shown(await call("search", query))]).toEqual([query, shown(await search(query))]);
    });
  });
});
