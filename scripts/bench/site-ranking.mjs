// node scripts/bench/site-ranking.mjs SETS
// What an exported site's coarse vectors and its one step less cost in nDCG@10. SETS holds folders in BEIR's layout.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { LatentIndex, readJudgements, readQueries } from "../../dist/index.js";
import { measure } from "../../dist/search/evaluate.js";
import { Engine } from "../../dist/site/engine.js";
import { naturalStemmer } from "../../dist/text/natural.js";

const [sets] = process.argv.slice(2);
const mean = (values) => Number((values.reduce((a, b) => a + b) / values.length).toFixed(3));
const table = {};
for (const name of readdirSync(sets)) {
  const out = mkdtempSync(join(tmpdir(), "latent-site-"));
  const index = await LatentIndex.open(":memory:");
  await index.sync(join(sets, name, "corpus.jsonl"));
  await index.exportSite(out, { publishSources: true });
  const { data } = JSON.parse(readFileSync(join(out, "latent.json"), "utf8"));
  const site = new Engine(
    async (file) => gunzipSync(readFileSync(join(out, data, file))),
    naturalStemmer,
    async () => {},
  );
  const judgements = await readJudgements(join(sets, name, "qrels.tsv"));
  const queries = (await readQueries(join(sets, name, "queries.jsonl"))).filter(({ id }) =>
    judgements.has(id),
  );
  const score = async (engine, mode) => {
    const scores = [];
    for (const { id, text } of queries) {
      // Judged queries are plain text, in which quotes, minus signs and stars mean nothing.
      const { hits } = await engine.search(text.replace(/["“”*]|(?<!\S)-/g, " "), { mode });
      scores.push(
        measure(
          hits.map((hit) => hit.id),
          judgements.get(id),
        ).ndcg10,
      );
    }
    return mean(scores);
  };
  table[name] = {
    command: await score(index, "hybrid"),
    site: await score(site, "hybrid"),
    keywords: await score(site, "keyword"),
    "semantic, command": await score(index, "semantic"),
    "semantic, site": await score(site, "semantic"),
  };
  index.close();
  rmSync(out, { recursive: true });
}
const rows = Object.values(table);
table.mean = Object.fromEntries(Object.keys(rows[0]).map((key) => [key, mean(rows.map((row) => row[key]))]));
console.table(table);
