// A search: from a new process, in an open index, and how near its scan comes to the exact one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LatentIndex } from "../../dist/index.js";
import { QueryVector } from "../../dist/corpus/scoring/query-vector.js";
import { topScores } from "../../dist/corpus/top-k.js";
import { Snapshot } from "../../dist/corpus/snapshot.js";
import { Connection } from "../../dist/store/connection.js";
import { openDatabase } from "../../dist/store/driver.js";
import { StoredIndex } from "../../dist/store/stored-index.js";
import { analyserFor } from "../../dist/text/natural.js";
import { analysisFor } from "../../dist/text/stop-words.js";
import {
  compare,
  compareWithPeer,
  duration,
  exported,
  interleaved,
  linesOf,
  measure,
  measureLatent,
  median,
  peer,
  printRow,
  removeIndex,
  sample,
  scratch,
  seconds,
  timed,
} from "./tools.mjs";

const [QUERIES, WARM_UP] = [220, 20];

export async function search({ corpus, db }) {
  const open = await LatentIndex.open(db);
  const snapshot = new Snapshot(new StoredIndex(new Connection(db)), 1);
  const queries = stretchesOf(open).map((words) => words.slice(0, 8).join(" "));
  const [ours, bare] = interleaved(
    21,
    (run) => measureLatent("search", queries[(run * 10) % queries.length], "--db", db),
    () => measure(process.execPath, "-e", "0"),
  ).map(seconds);
  printRow(
    "One search, whole process",
    duration(ours),
    `node -e 0 ${duration(bare)}`,
    `ours/peer ${(ours / bare).toFixed(2)}`,
  );

  openSearches(
    open,
    linesOf(corpus).map((line) => JSON.parse(line)),
  );
  agreement(open, snapshot, queries, db);
  open.close();
  snapshot.reader.sql.close();
}

/** Words from the middle of each of some documents. */
const stretchesOf = (open) =>
  sample(open, QUERIES).map(({ text }) => (text.match(/\p{L}+/gu) ?? ["the"]).slice(-40));

export function openSearches(open, documents) {
  const analyser = analyserFor(analysisFor(open.info().language, open.info().settings));
  // FTS5 has no stop words, and is spared ours: with them it takes many times as long.
  const withoutStopWords = (words) => words.filter((word) => !analyser.analyse(word).term.startsWith("_"));
  const keywords = keywordIndex(documents);
  for (const [name, wordsOf] of [
    ["eight words", (words) => words.slice(0, 8)],
    ["three keywords", (words) => withoutStopWords(words).slice(0, 3)],
  ]) {
    const asked = stretchesOf(open)
      .map(wordsOf)
      .filter((words) => withoutStopWords(words).length > 0);
    const match = (words) =>
      withoutStopWords(words)
        .map((word) => `"${word}"`)
        .join(" OR ");
    const [hybrid, uncounted, fts] = interleaved(
      asked.length,
      (i) => timed(() => open.search(asked[i].join(" "))),
      (i) => timed(() => open.search(asked.at(i - asked.length / 2).join(" "), { count: false })),
      (i) => timed(() => keywords.all(match(asked[i]))),
    ).map((times) => median(times.slice(WARM_UP)));
    compareWithPeer(`Search of an open index: ${name}`, hybrid, "FTS5", fts);
    compare("  without its total", uncounted, "FTS5", fts);
  }
  keywords.database.close();
}

/** A statement that gives the ten best matches by BM25, with their snippets. */
function keywordIndex(documents) {
  const path = join(scratch, "fts5.db");
  removeIndex(path);
  const database = openDatabase(path);
  database.exec("CREATE VIRTUAL TABLE texts USING fts5(title, text, tokenize = 'porter unicode61'); BEGIN");
  const insert = database.prepare("INSERT INTO texts VALUES (?, ?)");
  for (const { title, text } of documents) insert.run(title ?? "", text);
  database.exec("COMMIT; INSERT INTO texts (texts) VALUES ('optimize')");
  return database.prepare(
    "SELECT rowid, title, snippet(texts, 1, '[', ']', '…', 24) FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 10",
  );
}

/** A corpus of records has a row for each document, in the order of the exported vectors. */
function agreement(open, snapshot, queries, db) {
  const rowOf = new Map(snapshot.ids().map((id, row) => [id, row]));
  const cases = queries.flatMap((query) => {
    const { vector } = open.project(query);
    if (!vector.some(Boolean)) return [];
    snapshot.scanner.begin();
    const scanned = topScores(
      snapshot.scanner.scan(new QueryVector(Float32Array.from(vector), "plain")),
      10,
      0,
    );
    const hits = open.rank(query, { mode: "semantic", exact: true });
    return { vector, lists: [scanned.map(({ index }) => index), hits.map(({ id }) => rowOf.get(id))] };
  });
  const path = join(scratch, "cases.json");
  writeFileSync(path, JSON.stringify(cases));
  const shares = peer("agreement", exported("documents", db), path);
  ["the int8 scan alone", "a semantic search"].forEach((name, i) =>
    printRow(`Exact top 10 found by ${name}`, `${(100 * shares[i]).toFixed(2)}%`, `${cases.length} queries`),
  );
}
