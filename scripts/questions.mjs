// Measures search on small collections with everyday questions, beside SQLite's FTS5, and how honest `weak` is.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LatentIndex, readJudgements, readQueries } from "../dist/index.js";
import { openDatabase } from "../dist/store/driver.js";

/** Each set in `folder` is indexed in a scratch folder, and given to `visit` with its questions. */
export async function eachQuestionSet(folder, visit) {
  for (const name of readdirSync(folder)) {
    const scratch = mkdtempSync(join(tmpdir(), "latent-"));
    const file = (leaf) => join(folder, name, leaf);
    const hasPages = existsSync(file("pages.tar.xz"));
    if (hasPages) execFileSync("tar", ["-xf", file("pages.tar.xz"), "-C", scratch]);
    else cpSync(file("corpus.jsonl"), join(scratch, "corpus.jsonl"));
    const index = await LatentIndex.open(join(scratch, "latent.db"));
    await index.sync(join(scratch, hasPages ? "pages" : "corpus.jsonl"));
    await visit({
      name,
      index,
      questions: await readQueries(file("queries.jsonl")),
      judgements: await readJudgements(file("qrels.tsv")),
      unanswerable: existsSync(file("unanswerable.jsonl"))
        ? await readQueries(file("unanswerable.jsonl"))
        : [],
    });
    index.close();
    rmSync(scratch, { recursive: true });
  }
}

/** The mean reciprocal rank of the first right hit. `search` gives the ids of ten hits for a text. */
export function meanReciprocalRank({ questions, judgements }, search) {
  const ranks = questions.map(
    ({ id, text }) => 1 + search(text).findIndex((hit) => judgements.get(id)?.get(hit) > 0),
  );
  return ranks.reduce((sum, rank) => sum + (rank && 1 / rank), 0) / ranks.length;
}

/** A search of the same documents by FTS5: any word of the question, Porter's stemmer, and BM25. */
function fts5Search(index) {
  const db = openDatabase(":memory:");
  // By default a combining mark parts words, which would cut those of Hindi to pieces.
  db.exec(
    `CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, title, text, tokenize = "porter unicode61 categories 'L* N* M*'")`,
  );
  for (const { id } of index.list({ limit: index.info().documents, sort: "id" }).documents) {
    const { title, text } = index.show(id);
    db.prepare("INSERT INTO docs VALUES (?, ?, ?)").run(id, title, text);
  }
  const select = db.prepare("SELECT id FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT 10").pluck();
  return (text) =>
    select.all(Array.from(text.matchAll(/[\p{L}\p{N}\p{M}]+/gu), ([word]) => `"${word}"`).join(" OR "));
}

/** The figures of one set. `strong` and `silent` have a boolean for each right first hit, and for each unanswerable question. */
export function judgeQuestionSet(set) {
  const { index, questions, judgements, unanswerable } = set;
  const ranked = (mode) => (text) => index.rank(text, { mode }).map(({ id }) => id);
  const hitsFor = (text, limit) => index.search(text, { plain: true, limit }).hits;
  return {
    isEnglish: index.info().language === "en",
    hybrid: meanReciprocalRank(set, ranked("hybrid")),
    keyword: meanReciprocalRank(set, ranked("keyword")),
    fts5: meanReciprocalRank(set, fts5Search(index)),
    strong: questions.flatMap(({ id, text }) =>
      hitsFor(text, 1).flatMap((hit) => (judgements.get(id)?.get(hit.id) > 0 ? !hit.weak : [])),
    ),
    silent: unanswerable.map(({ text }) => hitsFor(text, 10).every(({ weak }) => weak)),
  };
}
