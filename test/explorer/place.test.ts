// The explorer keeps the reader's place, and speaks in its own words.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { cloudsOf } from "../../src/explorer/page/map/regions.js";
import { pdf } from "../sources/support.js";
import { executablePath, launch } from "../support/browser.js";
import { corpus, served, type Served, SUBJECTS } from "./support.js";

const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000 });
const LINES = Array.from({ length: 4000 }, (_, i) => `Entry ${i} of the harbour log, with the tide.`).with(
  1500,
  "A zeppelin was seen.",
);
const LONG_NAME = "Department of Maritime Affairs and Coastal Navigation, Office";

describe.skipIf(!executablePath)("the explorer", () => {
  let browser: Browser;
  let site: Served;
  beforeAll(async () => {
    const documents = corpus().map((document, at) => ({
      ...document,
      metadata: {
        ...document.metadata,
        day: `2024-0${1 + (at % 5)}-1${at % 7}`,
        office: `${LONG_NAME} ${at % 3}`,
      },
    }));
    site = await served([
      ...documents,
      { id: "coal", text: "coal" },
      { id: "coalition", text: "coalition enclosed" },
    ]);
    const pages = [0, 1, 2, 3, 4, 5, 6].map((page) => [
      ...Array(30).fill(`Page ${page} tells of the barley and the plough.`),
      ["A turbine turns.", "Two turbines turn.", "Nothing."][page % 3],
    ]);
    writeFileSync(join(site.folder, "log.txt"), LINES.join("\n"));
    writeFileSync(join(site.folder, "report.pdf"), pdf(pages));
    await site.index.sync([join(site.folder, "log.txt"), join(site.folder, "report.pdf")]);
    await site.index.idle();
    browser = await launch();
  });
  afterAll(() => Promise.all([browser?.close(), site.stop()]));

  const settled = (page: Page) => page.waitForSelector("main[aria-busy=false]");
  async function open(path: string, { url }: Served = site, width = 1280) {
    const page = await browser.newPage({ viewport: { width, height: 700 } });
    onTestFinished(() => page.close());
    await page.goto(url + path);
    await settled(page);
    return page;
  }
  async function follow(page: Page, selector: string) {
    const from = page.url();
    await page.locator(selector).first().click();
    await page.waitForURL((url) => url.href !== from);
    await settled(page);
  }
  const topOf = (page: Page, selector: string) =>
    page.locator(selector).evaluate((element) => Math.round(element.getBoundingClientRect().top));

  /** Leaves a view, and expects to see the same after Back, after Forward and Back again, and after a reload. */
  async function expectToReturn(page: Page, look: () => Promise<unknown>, leave: () => Promise<unknown>) {
    const seen = await look();
    await leave();
    const forwardAndBack = () =>
      page
        .goForward()
        .then(() => settled(page))
        .then(() => page.goBack());
    for (const move of [() => page.goBack(), forwardAndBack, () => page.reload()]) {
      await move();
      await settled(page);
      await soon(look).toEqual(seen);
    }
  }

  test("returns to a hit far into a file, after a click on a neighbour", async () => {
    const page = await open("search?q=zeppelin");
    await follow(page, ".hits h3 a");
    await expectToReturn(
      page,
      () => topOf(page, ".passage mark"),
      () => follow(page, "aside h3 a"),
    );
  });

  test.each([1280, 400])("returns to the eighth neighbour in a window of %i pixels", async (width) => {
    const page = await open("document?id=sea/1", site, width);
    const eighth = "aside .hits > li:nth-child(8) h3 a";
    await page.locator(eighth).scrollIntoViewIfNeeded();
    expect(await topOf(page, "aside h2.summary")).toBeLessThan(0);
    await expectToReturn(
      page,
      () => topOf(page, eighth),
      () => follow(page, eighth),
    );
  });

  test("returns to the panels that were open", async () => {
    const page = await open("search?q=violin");
    for (const place of [1, 9]) await page.locator("summary").nth(place).click();
    const term = ".hits > li:nth-child(10) .why p a >> nth=0";
    await page.locator(term).scrollIntoViewIfNeeded();
    const look = async () => [await page.locator(".why[open]").count(), await topOf(page, term)];
    await expectToReturn(page, look, () => follow(page, term));
  });

  test("returns to the map's zoom, with a topic lit", async () => {
    const page = await open("map?count=3");
    await page.locator(".legend button").first().click();
    await page.waitForSelector(".legend [aria-pressed=true]");
    for (const key of "++") await page.locator("canvas").press(key);
    const look = async () => {
      await page.evaluate("new Promise((drawn) => requestAnimationFrame(drawn))");
      return page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    };
    await expectToReturn(page, look, async () => {
      await page.locator("canvas").press("Enter");
      await page.waitForSelector("h1");
    });
  });

  test("Forward returns to a place that was reached just before Back", async () => {
    const page = await open("search?q=violin");
    await follow(page, ".modes label:last-child");
    await page.evaluate("scrollTo(0, 300); history.back()");
    await page.waitForURL(/violin$/);
    await page.goForward();
    await soon(() => page.evaluate("scrollY")).toBe(300);
  });

  test("an old address finds its passage after an edit above it, or says that it is gone", async () => {
    const own = await served();
    onTestFinished(own.stop);
    const path = join(own.folder, "log.txt");
    const save = (lines: string[]) => (writeFileSync(path, lines.join("\n")), own.index.sync(path));
    await save(LINES);
    const address = (await (await open("search?q=zeppelin", own)).getAttribute(".hits h3 a", "href"))!.slice(
      1,
    );
    await save([...Array(100).fill("A new first line."), ...LINES]);
    const moved = await open(address, own);
    expect(await moved.locator(".passage .place, .passage mark").allTextContents()).toEqual([
      "line 1601",
      "zeppelin",
    ]);
    await save(LINES.with(1500, "Nothing was seen."));
    const gone = await open(address, own);
    expect([await gone.locator(".passage").count(), await gone.textContent(".pinned")]).toEqual([
      0,
      expect.stringContaining("changed or moved"),
    ]);
  });

  test("steps through the matches in a long file, under a header that names it", async () => {
    const page = await open("search?q=turbine");
    await follow(page, ".hits h3 a");
    const reached = new Set();
    for (let step = 0; step < 5; step++) {
      await page.getByRole("button", { name: "Next match" }).click();
      reached.add(await page.textContent(".matches span"));
      const [name, mark] = [await topOf(page, "h1"), await topOf(page, "mark[aria-current]")];
      expect([name >= 0, mark > name, mark < 700]).toEqual([true, true, true]);
    }
    expect([...reached].sort()).toEqual(
      [1, 2, 4, 5, 7].map((number, at) => `Match ${at + 1} of 5 · page ${number}`),
    );
    await expectToReturn(
      page,
      () => page.textContent(".matches span"),
      () => follow(page, "aside h3 a"),
    );
  });

  test("a quoted phrase is one match, and the next is found from where the reader is", async () => {
    const page = await open(`search?q=${encodeURIComponent('"the harbour log"')}&mode=keyword`);
    await follow(page, ".hits h3 a");
    const status = async () =>
      /Match (\d+) of (\d+)/
        .exec((await page.textContent(".matches span"))!)!
        .slice(1)
        .map(Number);
    const [first, count] = await status();
    await page.evaluate("scrollBy(0, 5000)");
    await page.getByRole("button", { name: "Next match" }).click();
    expect([count, (await status())[0] - first > 100]).toEqual([LINES.length - 1, true]);
  });

  test("Enter finishes the word", async () => {
    const page = await open("search?mode=keyword");
    const titles = () => page.locator(".hits h3 a").allTextContents();
    await page.getByRole("searchbox").fill("coal");
    await soon(titles).toContain("coalition");
    await page.keyboard.press("Enter");
    await soon(titles).toEqual(["coal"]);
  });

  test("a chip after More hits shows the top of the new list", async () => {
    const page = await open("search?q=violin&mode=semantic");
    await page.getByRole("button", { name: "More hits" }).click();
    await soon(() => page.locator(".hits > li").count()).toBeGreaterThan(24);
    await follow(page, ".hits > li:nth-child(24) button.chip");
    expect([await page.evaluate("scrollY"), await page.locator(".hits > li").count()]).toEqual([0, 20]);
  });

  test("the map says how it read a query", async () => {
    const [search, map] = [await open("search?q=encolsed"), await open("map?q=encolsed")];
    expect(await map.textContent(".note")).toContain("enclosed in place of encolsed");
    expect(await map.textContent(".note")).toBe(await search.textContent(".note"));
  });

  test.each([
    ["map", ".legend [aria-pressed=true]"],
    ["topics", ".topic h2 a"],
  ])("%s keeps its selected topic through a refit, or selects none", async (view, selected) => {
    const own = await served([...corpus(30).slice(0, 60), ...corpus(20).slice(40)]);
    onTestFinished(own.stop);
    const page = await open(`${view}?count=3&topic=3`, own);
    const isMusic = async () => SUBJECTS.music.includes((await page.textContent(selected))!.split(" ")[0]);
    const update = async () => {
      await own.index.refit();
      await page.getByRole("button", { name: "Update this view" }).click();
    };
    expect(await isMusic()).toBe(true);
    await own.index.add(corpus(60).slice(120));
    await update();
    await page.waitForURL(/topic=1/);
    await settled(page);
    expect(await isMusic()).toBe(true);
    await own.index.remove(
      corpus(60)
        .slice(120)
        .map(({ id }) => id!),
    );
    await update();
    await page.waitForURL((url) => !url.searchParams.has("topic"));
  });

  test("a spread's labels neither overlap nor are cut", async () => {
    const dates = await open("topics?count=3&by=day", site, 340);
    const boxes = await dates
      .locator('.topic >> nth=0 >> [aria-label="x-axis tick label"] text')
      .evaluateAll((all) => all.map((label) => label.getBoundingClientRect().toJSON()));
    expect(boxes.length).toBeGreaterThan(1);
    boxes.slice(1).forEach(({ left }, at) => expect(left).toBeGreaterThan(boxes[at].right));
    const names = await open("topics?count=3&by=office", site, 340);
    const overflows = await names
      .locator(".groups .label")
      .evaluateAll((all) => all.map((label) => label.scrollWidth > label.clientWidth));
    expect(new Set(overflows)).toEqual(new Set([false]));
  });

  test.each([
    [`search?q=violin${"&where=year>1".repeat(9)}`, "8 filters at most"],
    ["search?q=violin&where=year%3D", "needs a field, a comparison and a value"],
    ["map?q=violin&where=year%3D", "needs a field, a comparison and a value"],
    ["topics?topic=99", "There is no topic 99"],
    ["map?topic=99", "There is no topic 99"],
    ["topics?count=1", "higher number of topics"],
  ])("%s is answered in the page's own words", async (path, words) => {
    const text = await (await open(path)).locator("main").innerText();
    expect(text).toContain(words);
    expect(text).not.toMatch(/shell|--\w/);
  });

  test("a blank value makes no filter", async () => {
    const page = await open("search?q=violin");
    await page.getByLabel("Value").fill("  ");
    await page.keyboard.press("Enter");
    expect(page.url()).not.toContain("where");
  });

  test("the map draws a label on the cloud that holds its words", async () => {
    const page = await open("spectrum");
    const points = Array.from({ length: 240 }, (_, i) => ({
      id: String(i),
      x: (i < 200 ? 0.1 : 0.85) + (i % 7) / 200,
      y: 0.45 + (i % 40) / 400,
      topic: 1,
      holdsLabel: i >= 200,
    }));
    await page.route("**/api/map*", (route) =>
      route.fulfill({ json: { points, documents: 240, unplaced: 0 } }),
    );
    await page.evaluate(
      "void (CanvasRenderingContext2D.prototype.fillText = function (text, x) { window.across = x / this.canvas.clientWidth; })",
    );
    await follow(page, "nav a[href='/map']");
    await soon(() => page.evaluate("window.across ?? 0")).toBeGreaterThan(0.7);
  });

  test("the map knows which documents hold their topic's label", async () => {
    const [{ points }, { topics }] = [
      await site.index.map({ count: 3 }),
      await site.index.topics({ count: 3 }),
    ];
    const holders = points.filter(({ holdsLabel }) => holdsLabel);
    expect(holders.length).toBeGreaterThan(20);
    for (const { id, topic } of holders)
      expect(site.index.show(id).text).toContain(topics[topic - 1].terms[0].term);
  });
});

test("a label stands where its words occur, and not on its topic's largest cloud", () => {
  const cloud = (count: number, x: number, holdsLabel?: true) =>
    Array.from({ length: count }, (_, i) => ({
      id: `${x} ${i}`,
      x: x + (i % 7) / 200,
      y: 0.5 + i / 2000,
      topic: 1,
      holdsLabel,
    }));
  const [, { spots }] = cloudsOf([...cloud(200, 0.1), ...cloud(40, 0.8, true)], [{ id: 1 }] as never);
  expect([spots.length > 0, spots.every(({ x }) => x >= 0.8)]).toEqual([true, true]);
});
