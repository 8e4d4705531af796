import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { staticHost } from "../../scripts/static-host.mjs";
import { executablePath, launch } from "../support/browser.js";
import { root, scratch, shell, writeFiles } from "../support/cli.js";
import { sitePages } from "./support.js";

const MANUAL = readFileSync(join(root, "docs/site.md"), "utf8");
const [RECIPE, TAGS] = ["sh", "html"].map(
  (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(MANUAL)![1],
);
const MARKUP = '<img src="x" onerror="document.title = 1"><b>zebra</b>';
const ESCAPED = MARKUP.replaceAll("<", "&lt;");
const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'">`;

describe.skipIf(!executablePath)("an exported site in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser?.close());

  /** Follows the manual, and opens a page of the site under a base path. */
  async function open(options: BrowserContextOptions = {}, base = "/some/base/") {
    const head = `${POLICY}<meta name="color-scheme" content="light dark">${TAGS.replace('"/', `"${base}`)}`;
    const folder = scratch({
      ...sitePages("public", head),
      "public/odd.html": `<title>${ESCAPED}</title><p>${ESCAPED}</p>`,
    });
    const publish = () => expect(shell(folder, RECIPE)).toMatchObject({ status: 0 });
    publish();
    const host = await staticHost(join(folder, "public"), base);
    const page = await browser.newPage(options);
    onTestFinished(() => page.close().then(host.close));
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && faults.push(message.text()));
    await page.goto(`${host.url}pages/sea-0.html`);
    const call = (name: string, ...args: unknown[]) =>
      page.evaluate(
        `import("${base}search/latent.js").then((module) => module.${name}(...${JSON.stringify(args)}))`,
      ) as Promise<any>; // eslint-disable-line @typescript-eslint/no-explicit-any
    return {
      folder,
      publish,
      host,
      page,
      faults,
      call,
      field: page.getByRole("combobox", { name: "Search" }),
      hits: page.getByRole("option"),
    };
  }

  test.each(["/", "/some/base/"])("under %s, searches in a worker and finds related pages", async (base) => {
    const { host, page, call, faults } = await open({}, base);
    expect(host.sent.map(({ path }) => path.slice(base.length))).toEqual([
      "pages/sea-0.html",
      "search/latent.js",
    ]);
    expect((await call("search", "safron")).hits[0].url).toBe(`${host.url}long%20read.html#part%201`);
    expect(page.workers()).toHaveLength(1);
    const { hits } = await call("related");
    expect(hits.slice(0, 3).map(({ url }) => url.slice(0, host.url.length + 9))).toEqual(
      Array(3).fill(`${host.url}pages/sea`),
    );
    expect((await call("related", `${base}long read#x`, { limit: 2 })).hits).toHaveLength(2);
    expect(faults).toEqual([]);
  });

  test("the element searches as one types, and is worked by keyboard", async () => {
    const { host, page, field, hits, faults } = await open();
    await page.keyboard.press("Tab");
    await page.keyboard.type("quas");
    await hits.first().waitFor();
    expect(await hits.first().locator("mark").textContent()).toBe("quasar");
    expect(await page.getByRole("status").textContent()).toMatch(/^Results: \d+/);
    await page.keyboard.press("Escape");
    expect([await field.getAttribute("aria-expanded"), await hits.count()]).toEqual(["false", 0]);
    for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
    expect(await field.getAttribute("aria-activedescendant")).toBe(
      await page.getByRole("option", { selected: true }).getAttribute("id"),
    );
    await page.keyboard.press("Enter");
    await page.waitForURL(`${host.url}long%20read.html#part%202`);
    expect(faults).toEqual([]);
  });

  test("Enter waits for the hits of what was typed, and a click opens a hit", async () => {
    const { host, page, field, hits } = await open();
    await field.fill("saffron");
    await field.press("Enter");
    await page.waitForURL(`${host.url}long%20read.html#part%201`);
    await field.fill("page sky 2");
    await hits.first().click();
    await page.waitForURL(`${host.url}pages/sky-2.html`);
  });

  test("says when no page answers, and offers the weak hits as such", async () => {
    const { page, field, hits } = await open();
    await field.fill("ship insurance premiums ");
    await hits.first().waitFor();
    expect(await page.getByRole("status").textContent()).toBe(
      "No page answers this well. Not on this site: insurance, premiums",
    );
    expect(await hits.allTextContents()).toEqual([expect.stringMatching(/^Show weak results/)]);
    for (const key of ["ArrowDown", "Enter"]) await field.press(key);
    await expect.poll(() => hits.first().getAttribute("part")).toBe("hit weak");
  });

  test("a document's text is never markup", async () => {
    const { page, field, hits } = await open();
    await field.fill("zebra");
    expect(await hits.first().textContent()).toContain(MARKUP + MARKUP);
    expect(await page.locator("latent-search").locator("img, b").count()).toBe(0);
  });

  test.each(["latent.json", "worker.js", "kernels.bin", "rows.bin", "terms-", "text-"])(
    "when %s cannot be fetched, it says so, and trying again works",
    async (name) => {
      const { host, page, field, hits } = await open();
      host.fails = (path) => path.includes(name);
      await field.fill("harbour");
      const retry = page.getByRole("button", { name: "Try again" });
      await retry.waitFor();
      expect(await page.getByRole("status").textContent()).toContain("could not be loaded");
      host.fails = () => false;
      await retry.click();
      await hits.first().waitFor();
    },
  );

  test("takes a value that was set before it was defined, and opens upward from a bar that clips", async () => {
    const { page, hits } = await open();
    await page.evaluate(() => {
      const bar = document.body.appendChild(document.createElement("div"));
      bar.style.cssText = "position: fixed; bottom: 0; width: 200px; overflow: hidden";
      const early = document.implementation.createHTMLDocument().createElement("latent-search");
      bar.append(Object.assign(early, { value: "saffron" }));
    });
    const field = page.getByRole("combobox").last();
    expect(await field.inputValue()).toBe("saffron");
    await field.fill("quasar");
    await hits.filter({ hasText: "quasar" }).first().click();
    await page.waitForURL(/part%202$/);
  });

  test("an open page moves on to a new export", async () => {
    const { folder, publish, call } = await open();
    await call("prepare");
    writeFiles(folder, { "public/new.html": "<p>A walrus." });
    publish();
    expect((await call("search", "walrus")).hits[0].id).toBe("new.html");
  });

  test.each(["light", "dark"] as const)(
    "its panel is %s with the page, fits a phone, and can be restyled",
    async (colorScheme) => {
      const { page, field, hits } = await open({ colorScheme, viewport: { width: 360, height: 700 } });
      await page.locator("latent-search").evaluate((element: HTMLElement) => {
        Object.assign(element.style, { width: "120px", marginLeft: "auto" });
        element.style.setProperty("--latent-mark", "rgb(1, 2, 3)");
      });
      await field.fill("harbour");
      await hits.first().waitFor();
      const panel = page.locator(".panel");
      const [{ x, width }, ground] = [
        (await panel.boundingBox())!,
        await panel.evaluate((node) => getComputedStyle(node).backgroundColor),
      ];
      expect([x >= 0, x + width <= 360, width > 300]).toEqual([true, true, true]);
      expect(Number(/\d+/.exec(ground)) > 128).toBe(colorScheme === "light");
      expect(
        await hits
          .locator("mark")
          .first()
          .evaluate((node) => getComputedStyle(node).backgroundColor),
      ).toBe("rgb(1, 2, 3)");
    },
  );
});
