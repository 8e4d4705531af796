// An index behind an application: single durable writes, the event loop meanwhile, and a search of the open index.
import { join } from "node:path";
import { monitorEventLoopDelay, performance } from "node:perf_hooks";
import { LatentIndex } from "../../dist/index.js";
import { openDatabase } from "../../dist/store/driver.js";
import { openSearches } from "./searching.mjs";
import { duration, linesOf, median, printRow, removeIndex, scratch, timedAsync } from "./tools.mjs";

const DOCUMENTS = 10_000;
/** Enough for the pending rows to be merged twice, so that a mean includes that. */
const WRITES = 400;
/** A prime, by which the documents are dealt out evenly, whatever their order in the corpus. */
const STRIDE = 7919;

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

function documentsOf(corpus) {
  const lines = linesOf(corpus);
  return lines.map((_, i) => {
    const { title = "", text } = JSON.parse(lines[(i * STRIDE) % lines.length]);
    return { id: `d${i}`, title, text };
  });
}

async function indexOf(name, documents) {
  const path = join(scratch, name);
  removeIndex(path);
  const index = await LatentIndex.open(path);
  await index.add(documents);
  return index;
}

/** FTS5 with every commit flushed to the disk, as Latent's are. */
function keywordTable(documents, journal) {
  const path = join(scratch, `fts5-${journal}.db`);
  removeIndex(path);
  const database = openDatabase(path);
  database.exec(`PRAGMA journal_mode = ${journal}; PRAGMA synchronous = FULL;
    CREATE VIRTUAL TABLE texts USING fts5(title, text, tokenize = 'porter unicode61')`);
  const insert = database.prepare("INSERT INTO texts VALUES (?, ?)");
  const add = ({ title, text }) => insert.run(title, text);
  database.transaction(() => documents.forEach(add))();
  return { add, close: () => database.close() };
}

/** The time of each of some writes by each writer. The writers take turns. */
async function timeWrites(count, ...writers) {
  const times = writers.map(() => []);
  for (let i = 0; i < count; i++)
    for (const [w, write] of writers.entries()) times[w].push(await timedAsync(() => write(i)));
  return times;
}

function report(work, ours, peerName, theirs) {
  for (const [name, centre] of [
    ["median", median],
    ["mean", mean],
  ]) {
    const [a, b] = [centre(ours), centre(theirs)];
    printRow(
      `${work}, ${name}`,
      duration(a),
      `${peerName} ${duration(b)}`,
      `ours/peer ${(a / b).toFixed(2)}`,
    );
  }
}

/** In seconds. */
async function longestStall(job) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await job();
  delays.disable();
  return delays.max / 1e9;
}

export async function live({ corpus }) {
  const all = documentsOf(corpus);
  const size = Math.min(DOCUMENTS, Math.floor(all.length * 0.8));
  const [documents, later] = [all.slice(0, size), all.slice(size)];
  const index = await indexOf("live.db", documents);
  console.log(`With ${size} documents`);
  openSearches(index, documents);

  const tables = ["DELETE", "WAL"].map((journal) => keywordTable(documents, journal));
  const writers = [(document) => index.add([document]), ...tables.map(({ add }) => add)];
  const [adds, rollback, logged] = await timeWrites(WRITES, ...writers.map((add) => (i) => add(later[i])));
  for (const table of tables) table.close();
  report("One add", adds, "FTS5", rollback);
  report("One add", adds, "FTS5 in WAL mode", logged);

  let [done, longest, isDue] = [WRITES, 0, false];
  const query = documents[0].text.split(/\s+/, 8).join(" ");
  const stall = await longestStall(async () => {
    let isRefitted = false;
    for (; !isRefitted && done < later.length; done++) {
      const start = performance.now();
      const isRefitting = (await index.add([later[done]])).refitting === true;
      longest = Math.max(longest, (performance.now() - start) / 1000);
      isRefitted = isDue && !isRefitting;
      isDue ||= isRefitting;
      // A search would show if it had to wait for the file.
      index.search(query);
    }
    await index.idle();
    await index.topics();
  });
  printRow(
    "Longest stall in adds, a refit and topics",
    duration(stall),
    `${done - WRITES} adds`,
    isDue ? "" : "no refit fell due",
  );
  printRow("  the longest of those adds", duration(longest));
  await index.close();
}

/** The same writes on a whole large corpus, and on a small part of it. */
export async function steady({ corpus }) {
  const all = documentsOf(corpus);
  const later = all.splice(-2 * WRITES);
  const indexes = [await indexOf("whole.db", all), await indexOf("part.db", all.slice(0, DOCUMENTS))];
  for (const [work, count, write] of [
    ["One add", WRITES, (index, i) => index.add([later[i]])],
    ["One update", WRITES / 4, (index, i) => index.update(all[i].id, { text: later[WRITES + i].text })],
    [
      "One change of metadata",
      WRITES / 4,
      (index, i) => index.update(all[i].id, { metadata: { seen: true } }),
    ],
    ["One removal", WRITES / 4, (index, i) => index.remove(all[WRITES + i].id)],
  ]) {
    const [whole, part] = await timeWrites(count, ...indexes.map((index) => (i) => write(index, i)));
    report(work, whole, `at ${DOCUMENTS}`, part);
  }
  await Promise.all(indexes.map((index) => index.close()));
}
