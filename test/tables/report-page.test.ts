import { pathToFileURL } from "node:url";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { executablePath, launch } from "../support/browser.js";
import { latentJson, scratch } from "../support/cli.js";

test.skipIf(!executablePath)(
  "a report of many rows has faint points, and its loadings keep their headings on a phone",
  async () => {
    const random = uniformStream(1);
    const row = (cell) => Array.from({ length: 30 }, (_, j) => cell(j)).join();
    const table = [
      row((j) => `item${j}`),
      ...Array.from({ length: 2500 }, () => row(() => random().toFixed(3))),
    ];
    const folder = scratch({ "a.csv": table.join("\n") });
    latentJson(folder, ["pca", "a.csv", "-k", "12", "--report", "a.html"]);
    const browser = await launch();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 360, height: 600 } });
    await page.goto(pathToFileURL(join(folder, "a.html")).href);
    const points = page.locator('section:has([aria-label="arrow"]) [aria-label="dot"]').first();
    expect(Number(await points.getAttribute("fill-opacity"))).toBeLessThan(0.2);
    await page.locator(".scroll:has(.heat)").evaluate((box) => {
      box.scrollIntoView();
      box.scrollTo(box.scrollWidth, box.scrollHeight);
    });
    for (const heading of [
      page.locator('.heat th[scope="col"]').last(),
      page.locator('.heat th[scope="row"]').last(),
    ]) {
      const { x, y } = (await heading.boundingBox())!;
      expect([x >= 0 && x < 360, y >= 0 && y < 600]).toEqual([true, true]);
    }
  },
);
