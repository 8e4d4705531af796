import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { factorAnalysisFile, pcaFile } from "../../src/tables.js";
import { executablePath, launch } from "../support/browser.js";
import { latent, scratch } from "../support/cli.js";
import { corpus, noise, sample, saved } from "./support.js";

const QUESTIONS = ["pay", "hours", "team", "office", "tools", "training"].map(
  (topic) => `How satisfied are you with the way that we handle your ${topic}?`,
);
const CLASSES = ["north", "south", "west"].map(
  (side) => `Regional office for customer support and sales, ${side}`,
);
/** Row 3 has a gap, and row 40 is far out. */
const survey = () =>
  saved(
    [
      ["site", ...QUESTIONS],
      ...noise(1, 90, 8).map((z, i) => [
        `"${CLASSES[i % 3]}"`,
        ...z
          .slice(2)
          .map((own, j) =>
            i === 2 && j === 0 ? "" : z[j % 2] + 0.7 * own + (i % 3) + (i === 39 && j === 1 ? 12 : 0),
          ),
      ]),
    ].join("\n"),
  );

const REPORTS = {
  arrests: (report) => pcaFile(corpus("USArrests"), { report }),
  survey: (report) =>
    pcaFile(survey(), { classify: "site", discriminant: true, dimensions: 2, rotate: "oblimin", report }),
  factors: (report) => factorAnalysisFile(survey(), { factors: 2, label: "site", report }),
  "one component": (report) => pcaFile(sample("crabs"), { report }),
  "one factor": (report) => factorAnalysisFile(corpus("USArrests"), { report }),
  wide: (report) => pcaFile(sample("wide-outlier"), { report }),
  unscaled: (report) => pcaFile(corpus("ability.cov"), { matrix: true, scale: false, report }),
};

test("the terminal gives long names whole", () => {
  const { stdout } = latent(scratch(), ["pca", survey(), "--classify", "site"]);
  for (const end of ["your pay?", "your training?", "north", "west"]) expect(stdout).toContain(end);
  expect(stdout).not.toContain("…");
});

describe.skipIf(!executablePath)("a report in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser?.close());

  async function open(name: keyof typeof REPORTS, width = 1200, options: BrowserContextOptions = {}) {
    const path = join(scratch(), "report.html");
    await REPORTS[name](path);
    const page = await browser.newPage({ viewport: { width, height: 800 }, ...options });
    onTestFinished(() => page.close());
    await page.setContent(readFileSync(path, "utf8"));
    return page;
  }
  const panel = (page, title: string) =>
    page.locator("section", { has: page.getByRole("heading", { name: title, exact: true }) });

  test.each(Object.keys(REPORTS))(
    "%s: no text is under 11 px, cut off or over another, at any width",
    async (name) => {
      const page = await open(name as never);
      for (const width of [320, 390, 520, 1024, 1200]) {
        await page.setViewportSize({ width, height: 800 });
        const { count, faults } = await page.evaluate(() => {
          const found: string[] = [];
          const shown = [...document.querySelectorAll("body *:not(style, title)")].filter(
            (node) =>
              [...node.childNodes].some((child) => child.nodeType === 3 && child.textContent!.trim()) &&
              node.getBoundingClientRect().width > 0,
          );
          for (const node of shown) {
            const [svg, box] = [node.closest("svg"), node.getBoundingClientRect()];
            const size = parseFloat(getComputedStyle(node).fontSize) * (svg?.getScreenCTM()!.a ?? 1);
            if (size < 11) found.push(`${node.textContent} is ${size} px`);
            if (!svg) continue;
            const frame = svg.getBoundingClientRect();
            if (
              box.left < frame.left - 1 ||
              box.right > frame.right + 1 ||
              box.top < frame.top - 1 ||
              box.bottom > frame.bottom + 1
            )
              found.push(`${node.textContent} is cut off`);
            for (const other of shown.filter((text) => text !== node && svg.contains(text))) {
              const { left, right, top, bottom } = other.getBoundingClientRect();
              if (
                Math.min(right, box.right) - Math.max(left, box.left) > 1 &&
                Math.min(bottom, box.bottom) - Math.max(top, box.top) > 3
              )
                found.push(`${node.textContent} is over ${other.textContent}`);
            }
          }
          if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
          return { count: shown.length, faults: found };
        });
        expect(count).toBeGreaterThan(40);
        expect(faults, `at ${width} px`).toEqual([]);
      }
    },
  );

  test("follows dark mode", async () => {
    const colours = async (colorScheme) =>
      await (
        await open("arrests", 390, { colorScheme })
      ).evaluate(() => [
        getComputedStyle(document.body).backgroundColor,
        getComputedStyle(document.querySelector(".main text")!).fill,
        getComputedStyle(document.querySelector(".main text")!).stroke,
      ]);
    expect(await colours("light")).toEqual(["rgb(255, 255, 255)", "rgb(28, 35, 48)", "rgb(255, 255, 255)"]);
    expect(await colours("dark")).toEqual(["rgb(17, 21, 28)", "rgb(227, 232, 240)", "rgb(17, 21, 28)"]);
  });

  test("keeps long names whole, and their classes apart", async () => {
    const page = await open("survey", 390);
    const biplot = panel(page, "Biplot");
    expect((await biplot.locator("dd").allTextContents()).sort()).toEqual(QUESTIONS.toSorted());
    expect((await biplot.locator(".main text").allTextContents()).sort()).toEqual(
      await biplot.locator("dt").allTextContents(),
    );
    expect(await biplot.locator(".chart-swatch").allTextContents()).toEqual(CLASSES);
    const fills = await biplot
      .locator('[aria-label="dot"] > *')
      .evaluateAll((dots) => dots.map((dot) => dot.getAttribute("fill")));
    expect(new Set(fills).size).toBe(3);
    expect((await panel(page, "Loadings").locator("th[scope=row]").allTextContents()).sort()).toEqual(
      QUESTIONS.toSorted(),
    );
  });

  test("puts an outlier at its row of the table, though a row before it was dropped", async () => {
    const outliers = panel(await open("survey"), "Outliers");
    const x = (locator) =>
      locator.evaluate((node) => node.getBoundingClientRect().x + node.getBoundingClientRect().width / 2);
    const tick = outliers.locator('[aria-label="x-axis tick label"] text', { hasText: "40" });
    expect(await x(outliers.locator('g[fill="var(--alert)"] circle').first())).toBeCloseTo(await x(tick), 0);
  });

  test("a biplot names a few rows, and draws its arrows' names last", async () => {
    const biplot = panel(await open("arrests"), "Biplot");
    const names = await biplot.locator("svg text:visible").allTextContents();
    expect(names).toEqual(expect.arrayContaining((await pcaFile(corpus("USArrests"))).rows as string[]));
    expect(names.slice(-4).sort()).toEqual(["Assault", "Murder", "Rape", "UrbanPop"]);
  });

  test.each([
    ["one component", 5],
    ["one factor", 4],
  ] as const)("%s has a biplot too", async (name, arrows) => {
    expect(
      await panel(await open(name), "Biplot")
        .locator(".main text")
        .count(),
    ).toBe(arrows);
  });
});
