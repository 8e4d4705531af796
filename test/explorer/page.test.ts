import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { executablePath, launch } from "../support/browser.js";
import { corpus, MARKUP, served, type Served } from "./support.js";

const MARKED = {
  id: `${MARKUP}?&#`,
  title: MARKUP,
  text: `harbour tide ${MARKUP}`,
  metadata: { note: MARKUP, tags: ["red", "blue"], author: { name: "Ada" }, "a>b": 1 },
};
const ID = encodeURIComponent(MARKED.id);
const VIEWS = [
  "",
  "search?q=bold",
  `document?id=${ID}`,
  "term?q=tide",
  "topics?by=note",
  "topics",
  "map",
  "spectrum",
];
const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000 });

describe.skipIf(!executablePath)("the page", () => {
  let browser: Browser;
  let site: Served;
  beforeAll(async () => {
    site = await served([...corpus(), MARKED]);
    browser = await launch();
  });
  afterAll(() => Promise.all([browser?.close(), site.stop()]));

  /** Opens a view. `faults` gathers script errors, refusals by the policy, and requests to other places. */
  async function open(path: string, options: BrowserContextOptions = {}, { url }: Served = site) {
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url + path);
    await page.waitForSelector("main[aria-busy=false]");
    return { page, faults };
  }

  test.each(VIEWS)("/%s fits a narrow screen, has no fault, and shows text as text", async (path) => {
    const { page, faults } = await open(path, { viewport: { width: 340, height: 700 }, colorScheme: "dark" });
    expect(await page.locator("main img, main b, .error:visible").count()).toBe(0);
    if (/^(search|document|topics\?)/.test(path)) expect(await page.textContent("main")).toContain(MARKUP);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(340);
    expect(faults).toEqual([]);
  });

  test("keeps topics, and names, merges and splits them", async () => {
    const own = await served();
    onTestFinished(own.stop);
    const { page, faults } = await open("topics?count=3", { viewport: { width: 340, height: 700 } }, own);
    const edit = async (topic, button, prepare = async () => {}) => {
      await page.getByText(`Edit topic ${topic}`).click();
      await prepare();
      await page.getByRole("button", { name: button }).click();
    };
    const summaries = () => page.locator(".topic summary").allTextContents();
    await page.getByRole("button", { name: "Keep these topics" }).click();
    await edit(1, "Rename", () => page.getByLabel("Name of topic 1").fill(MARKUP));
    await soon(() => page.textContent(".topic h2 a")).toBe(MARKUP);
    await edit(2, "Merge into it", () => page.getByLabel("Topic to merge topic 2 into").selectOption("1"));
    await soon(summaries).toEqual(["Edit topic 1", "Edit topic 3"]);
    expect(await page.textContent(".topic")).toContain("It mixes subjects");
    await edit(1, "Split in two");
    await soon(summaries).toEqual(["Edit topic 1", "Edit topic 3", "Edit topic 4"]);
    expect([faults, await page.evaluate("document.documentElement.scrollWidth")]).toEqual([[], 340]);
    expect(own.index.info().keptTopics).toEqual([{ id: 1, name: MARKUP }, { id: 3 }, { id: 4 }]);
    await edit(3, "Rename", () => page.getByLabel("Name of topic 3").fill("12"));
    await soon(() => page.locator(".edit .error:visible").textContent()).toMatch(/not only a number/);
  });

  test("says when no document answers, and offers the weak hits as such", async () => {
    const { page } = await open("search?q=violin+insurance+premiums+");
    expect(await page.textContent("main")).toMatch(/No document answers this well.*insurance/);
    expect(await page.locator(".hits h3").count()).toBe(0);
    await page.getByRole("button", { name: /weak hits/ }).click();
    await soon(() => page.locator(".hits h3").count()).toBeGreaterThan(0);
  });

  test("a search is typed, narrowed, explained and left by keyboard, and Back returns to it", async () => {
    const { page } = await open("");
    const ids = () => page.locator(".hits h3 a").allTextContents();
    const best = (options: object) =>
      site.index.search("violin", { limit: 20, ...options }).hits.map(({ id }) => id);
    await page.keyboard.type("violin");
    await soon(ids).toEqual(best({}));
    expect(await page.locator("mark").first().textContent()).toBe("violin");
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowLeft");
    await soon(ids).toEqual(best({ mode: "keyword" }));
    await page.getByLabel("Field").selectOption("year");
    await page.getByLabel("Value").fill("2003");
    await page.keyboard.press("Enter");
    const narrowed = best({ mode: "keyword", where: "year=2003" });
    await soon(ids).toEqual(narrowed);
    await page.locator("summary").first().press("Enter");
    expect(await page.locator(".why[open]").innerText()).toContain("It holds violin");

    await page.locator(".hits h3 a").first().press("Enter");
    await soon(() => page.locator("h1").allTextContents()).toEqual([narrowed[0]]);
    await page.waitForSelector(".shares .bar");
    await page.goBack();
    await page.reload();
    await soon(ids).toEqual(narrowed);
    expect(await page.getByRole("searchbox").inputValue()).toBe("violin");
  });

  test("counts the hits, narrows them by a facet, and lists a filter's documents without a query", async () => {
    const { page, faults } = await open("search?q=violin");
    const { total, facets } = site.index.search("violin", { typing: true, facets: ["year"] });
    const [{ value, documents }] = facets.year;
    const summary = () => page.locator(".summary").innerText();
    expect(await summary()).toContain(`The best 20 of ${total} hits`);
    await page
      .getByRole("group", { name: "year" })
      .getByRole("button", { name: `${value} ${documents}` })
      .click();
    await soon(summary).toMatch(new RegExp(`^${documents} hits`));
    await page.getByRole("searchbox").fill("");
    await soon(summary).toBe("12 documents");
    expect(await page.getByRole("group", { name: "subject" }).getByRole("button").allInnerTexts()).toEqual([
      "farm 4",
      "music 4",
      "sea 4",
    ]);
    expect(faults).toEqual([]);
  });

  test.each([`note ${MARKUP}`, "tags blue", "author.name Ada"])(
    "a click on %s filters by it",
    async (name) => {
      const { page, faults } = await open("search?q=harbour+bold");
      await page.getByRole("button", { name }).click();
      await soon(() => page.locator(".hits h3 a").allTextContents()).toEqual([MARKUP]);
      expect(faults).toEqual([]);
    },
  );

  test("a field that no condition can name is shown, but not offered as a filter", async () => {
    const { page } = await open("search?q=bold");
    expect(await page.locator("span.chip").allTextContents()).toEqual(["a>b 1"]);
    expect(await page.getByLabel("Field").textContent()).not.toContain("a>b");
  });

  test("Back gives the focus to the hit that was opened by keyboard", async () => {
    const { page } = await open("search?q=violin");
    const hit = page.locator(".hits h3 a").nth(12);
    const id = await hit.textContent();
    await hit.press("Enter");
    await page.waitForSelector("h1");
    await page.goBack();
    await soon(() => page.locator("a:focus").allTextContents()).toEqual([id]);
  });

  test("a filter that came to the map can be removed there", async () => {
    const { page } = await open("map?q=violin&where=year%3D2003");
    await page.getByLabel("Remove the filter year=2003").click();
    await soon(() => page.textContent(".caption")).toMatch(/the best \d+ hits\./);
  });

  test("the number of topics can be changed, and holds on the map", async () => {
    const { page } = await open("topics");
    await page.getByRole("spinbutton").fill("2");
    await soon(() => page.locator(".topic svg").count()).toBe(2);
    await page.getByRole("link", { name: "Map", exact: true }).click();
    await soon(() => page.locator(".legend button").count()).toBe(2);
  });

  test("the map lights hits, zooms, and opens the document that is pointed at", async () => {
    const { page, faults } = await open("map?count=3");
    const picture = async () => (await page.locator("canvas").screenshot()).toString("base64");
    const plain = await picture();
    await page.getByRole("searchbox").fill("violin");
    await soon(() => page.textContent(".caption")).toMatch(/Lit: the best \d+ hits/);
    const lit = await picture();
    await page.getByLabel("Zoom out").click();
    expect(new Set([plain, lit, await picture()]).size).toBe(3);

    await page.locator("canvas").press("0");
    const id = await page.textContent(".tooltip strong");
    const ring = await page.locator(".ring").boundingBox();
    expect(id).toMatch(/^music/);
    await page.mouse.click(ring!.x + ring!.width / 2, ring!.y + ring!.height / 2);
    await soon(() => page.locator("h1").allTextContents()).toEqual([id]);
    expect(faults).toEqual([]);
  });

  test("a topic shows its evidence and lists its documents, and a new count drops the selection", async () => {
    const { page, faults } = await open("topics?count=3");
    expect(await page.locator(".evidence").first().textContent()).toMatch(/coverage \d+%coherence/);
    await page.getByRole("link", { name: "All 41 documents" }).click();
    await soon(() => page.locator(".members li").count()).toBe(41);
    await page.getByRole("spinbutton").fill("2");
    await soon(() => page.locator(".topic").count()).toBe(2);
    expect([page.url().includes("topic="), faults]).toEqual([false, []]);
  });

  test("the keyboard points only at what is in view, and lighting a topic brings it there", async () => {
    const { page } = await open("map?count=3");
    const canvas = page.locator("canvas");
    for (const key of [..."++++++++++++", ...Array(30).fill("ArrowLeft")]) await canvas.press(key);
    const isRingInside = async () => {
      const [ring, box] = [
        (await page.locator(".ring:visible").count()) && (await page.locator(".ring").boundingBox()),
        await canvas.boundingBox(),
      ];
      return ring
        ? ring.x + 16 > box.x &&
            ring.x < box.x + box.width &&
            ring.y + 16 > box.y &&
            ring.y < box.y + box.height
        : undefined;
    };
    expect(await isRingInside()).not.toBe(false);
    await page
      .locator(".legend button", {
        hasText: /violin|piano|melody|chorus|rhythm|concert|tempo|ballad|flute|opera/,
      })
      .click();
    await page.waitForSelector(".legend [aria-pressed=true]");
    await canvas.press("ArrowUp");
    expect([await isRingInside(), await page.textContent(".tooltip strong")]).toEqual([
      true,
      expect.stringMatching(/^music/),
    ]);
  });

  test("the map says when it is a sample", async () => {
    const { page } = await open("spectrum");
    await page.route("**/api/map", (route) => route.continue({ url: `${site.url}api/map?limit=50` }));
    await page.getByRole("link", { name: "Map", exact: true }).click();
    await soon(() => page.textContent(".caption")).toContain("A sample of 50 of the 121 documents");
  });

  test("a search corrects and completes, says so, and Back returns to the search before", async () => {
    const { page } = await open("");
    const box = page.getByRole("searchbox");
    await box.fill("viol");
    await soon(() => page.locator(".note").allTextContents()).toEqual([
      expect.stringContaining("violin in place of viol"),
    ]);
    await box.blur();
    await box.fill("barley");
    await soon(() => page.locator("mark").first().textContent()).toBe("barley");
    await page.goBack();
    await soon(() => box.inputValue()).toBe("viol");
  });

  test("the filter offers a field's values, and the nearest when it leaves nothing", async () => {
    const { page } = await open("search?q=violin&where=subject%3Dmusik");
    await page.getByLabel("Field").selectOption("subject");
    await soon(() =>
      page.locator("datalist option").evaluateAll((all) => all.map((one) => one.getAttribute("value"))),
    ).toEqual(["farm", "music", "sea"]);
    await page.locator(".note a").first().click();
    await soon(() => page.locator(".hits > li").count()).toBe(20);
  });

  test("a click lands on the passage of a long file, and the reader keeps their place until it is removed", async () => {
    const own = await served();
    onTestFinished(own.stop);
    const lines = Array.from({ length: 20_000 }, (_, i) => `Entry ${i} of the harbour log, with the tide.`);
    lines[15_000] = "A zeppelin was seen.";
    const path = join(own.folder, "log.txt");
    const save = async (text: string) => (writeFileSync(path, text), own.index.sync(path));
    await save(lines.join("\n"));
    const { page, faults } = await open("search?q=zeppelin", {}, own);
    const isInView = (selector: string) =>
      page.locator(selector).evaluate((element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return top >= 0 && bottom <= element.ownerDocument.defaultView.innerHeight;
      });
    const topOf = (text: string) =>
      page.getByText(text).evaluate((element) => Math.round(element.getBoundingClientRect().top));
    await page.locator(".hits h3 a").first().click();
    await soon(() => page.locator(".passage mark, .passage .place").allTextContents()).toEqual([
      "line 15001",
      "zeppelin",
    ]);
    expect([await isInView(".passage mark"), await isInView(".passage .place")]).toEqual([true, true]);

    await page.mouse.wheel(0, 4000);
    await soon(() => page.evaluate("history.state.reading?.excerpt ?? ''")).toMatch(/Entry 151/);
    const line = /Entry \d+ /.exec(await page.evaluate<string>("history.state.reading.excerpt"))[0];
    const place = await topOf(line);
    const isKept = () => soon(async () => Math.abs((await topOf(line)) - place)).toBeLessThan(200);
    await page.reload();
    await isKept();
    await page.getByRole("link", { name: "Spectrum" }).dispatchEvent("click");
    await page.waitForSelector(".figures");
    await page.goBack();
    await isKept();
    await save(`${"A new first line.\n".repeat(5000)}${lines.join("\n")}`);
    await soon(() => page.locator(".passage .place").textContent()).toBe("line 20001");
    await isKept();
    expect(faults).toEqual([]);

    await own.index.remove("log.txt");
    await soon(() => page.textContent(".pinned")).toContain("has been removed");
    expect(await isInView(".pinned")).toBe(true);
  });

  test("Back and a reload return to the same place among the hits", async () => {
    const { page } = await open("search?q=violin");
    await page.locator(".hits h3 a").nth(15).click();
    await page.waitForSelector("h1");
    await page.goBack();
    await soon(() => page.evaluate("scrollY")).toBeGreaterThan(1000);
    const place = await page.evaluate("scrollY");
    await page.reload();
    await soon(() => page.evaluate("scrollY")).toBe(place);
  });

  test("a failure is shown in words", async () => {
    const { page } = await open("document?id=nothing");
    expect(await page.getByRole("alert").textContent()).toContain('no document with the id "nothing"');
  });

  test("a search follows an update, and the map offers to", async () => {
    const own = await served();
    onTestFinished(own.stop);
    const [search, map] = [
      (await open("search?q=zeppelin&mode=keyword", {}, own)).page,
      (await open("map", {}, own)).page,
    ];
    await own.index.add([{ id: "new", text: "zeppelin harbour" }]);
    await soon(() => search.locator(".hits h3 a").allTextContents()).toEqual(["new"]);
    await map.getByRole("button", { name: "Update this view" }).click();
    await soon(() => map.textContent(".caption")).toContain("121 documents");
  });
});
