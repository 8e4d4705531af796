// node scripts/bench/site.mjs MANUAL
// Measures an exported site's search in Chromium, beside Pagefind and the command. MANUAL is a folder with pages/, qrels.tsv
// and the queries index.jsonl, title.jsonl, typo.jsonl and prefix.jsonl. Pagefind is installed into .peers/ on first use.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { LatentIndex, readJudgements, readQueries } from "../../dist/index.js";
import { staticHost } from "../static-host.mjs";

const [manual] = process.argv.slice(2);
if (manual === undefined) {
  console.error("Usage: node scripts/bench/site.mjs MANUAL");
  process.exit(2);
}
const KINDS = { index: {}, title: {}, typo: {}, prefix: { typing: true } };
/** Each visit is a fresh browser that makes this many queries. */
const [VISITS, QUERIES_OF_VISIT] = [20, 5];

const scratch = mkdtempSync(join(tmpdir(), "latent-site-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const site = join(scratch, "pages");
cpSync(join(manual, "pages"), site, { recursive: true });
const index = await LatentIndex.open(join(scratch, "latent.db"));
await index.sync(site);
/** The median time of three runs of a command, in seconds. */
function secondsOf(command, args) {
  const times = [0, 1, 2].map(() => {
    const start = Date.now();
    execFileSync(command, args, { stdio: "ignore" });
    return (Date.now() - start) / 1000;
  });
  return Number(times.sort((a, b) => a - b)[1].toFixed(1));
}
const pagefind = ".peers/node_modules/.bin/pagefind";
if (!existsSync(pagefind))
  execFileSync("npm", ["install", "--prefix", ".peers", "pagefind@1.6.0"], { stdio: "ignore" });
const buildSeconds = {
  Latent: secondsOf(process.execPath, ["dist/latent.cjs", "site", site, "--out", join(site, "latent")]),
  Pagefind: secondsOf(pagefind, ["--site", site, "--silent"]),
};

const host = await staticHost(site);
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});

/** Each runs in the page, and gives the URLs of ten hits whose snippets have been loaded. */
const ENGINES = {
  Latent: async ([text, options]) =>
    (await (await import("/latent/latent.js")).search(text, options)).hits.map(({ url }) => url),
  Pagefind: async ([text]) => {
    const { results } = await (await import("/pagefind/pagefind.js")).search(text);
    return Promise.all(results.slice(0, 10).map(async (result) => (await result.data()).url));
  },
};

async function visit(job) {
  const page = await browser.newPage();
  await page.goto(host.url);
  await job(page);
  await page.close();
}

const judgements = await readJudgements(join(manual, "qrels.tsv"));
const queries = {};
for (const kind of Object.keys(KINDS)) queries[kind] = await readQueries(join(manual, `${kind}.jsonl`));
const idOf = (url) =>
  `pages${decodeURIComponent(new URL(url, "http://host").pathname).replace(/\/$/, "/index.html")}`;
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];

async function reciprocalRanks(rank) {
  const figures = {};
  for (const [kind, options] of Object.entries(KINDS)) {
    let total = 0;
    for (const { id, text } of queries[kind]) {
      const place = (await rank(text, options)).findIndex((hit) => judgements.get(id).get(hit) > 0);
      total += place < 0 ? 0 : 1 / (place + 1);
    }
    figures[`MRR ${kind}`] = Number((total / queries[kind].length).toFixed(3));
  }
  return figures;
}

const table = {
  command: await reciprocalRanks((text, options) => index.rank(text, options).map(({ id }) => id)),
};
for (const [name, engine] of Object.entries(ENGINES)) {
  const [first, later] = [[], []];
  for (let number = 0; number < VISITS; number++) {
    await visit(async (page) => {
      const [kind, options] = Object.entries(KINDS)[number % 4];
      for (let i = 0; i < QUERIES_OF_VISIT; i++) {
        const at = Math.floor(((number + i * VISITS) * queries[kind].length) / (VISITS * QUERIES_OF_VISIT));
        host.sent = [];
        await page.evaluate(engine, [queries[kind][at].text, options]);
        (i === 0 ? first : later).push({
          bytes: host.sent.reduce((sum, { bytes }) => sum + bytes, 0),
          requests: host.sent.length,
        });
      }
    });
  }
  const kB = (list, share) =>
    Math.round(
      quantile(
        list.map(({ bytes }) => bytes),
        share,
      ) / 1000,
    );
  await visit(async (page) => {
    table[name] = {
      ...(await reciprocalRanks(async (text, options) =>
        (await page.evaluate(engine, [text, options])).map(idOf),
      )),
      "build s": buildSeconds[name],
      "first kB": kB(first, 0.5),
      most: kB(first, 1),
      "later kB": kB(later, 0.5),
      "90th": kB(later, 0.9),
      requests: quantile(
        later.map(({ requests }) => requests),
        0.5,
      ),
    };
  });
}
console.table(table);
await browser.close();
host.close();
index.close();
