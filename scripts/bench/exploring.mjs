// The commands that go over all documents: topics, the map and related.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LatentIndex } from "../../dist/index.js";
import {
  buildIndex,
  compare,
  compareWithPeer,
  duration,
  exported,
  interleaved,
  linesOf,
  measureLatent,
  median,
  peer,
  printRow,
  scratch,
  seconds,
  timedAsync,
} from "./tools.mjs";

const RELATED_SIZES = [60_000, 240_000];
const CHECKED_DOCUMENTS = 1000;

export function topics({ corpus, db, runs }) {
  const [build, fit] = interleaved(
    runs,
    () => buildIndex(corpus, db),
    () => measureLatent("topics", "--db", db),
  ).map(seconds);
  printRow(
    "topics, whole process",
    duration(fit),
    `the build ${duration(build)}`,
    `${(fit / build).toFixed(2)} of it`,
  );
}

/** Both sides start from an open index or its arrays, and both have run once before. */
export async function peers({ db, runs }) {
  const [fits, maps] = [[], []];
  let count;
  for (let run = 0; run <= runs; run++) {
    const open = await LatentIndex.open(db);
    fits.push(await timedAsync(async () => (count = (await open.topics()).topics.length)));
    maps.push(await timedAsync(() => open.map()));
    open.close();
  }
  const [factors, layout] = [
    peer("nmf", exported("matrix", db), count, runs),
    peer("umap", exported("documents", db), runs),
  ];
  compareWithPeer(`${count} topics with their labels`, median(fits.slice(1)), "scikit-learn", factors.later);
  compare("  the first call", fits[0], "scikit-learn", factors.first);
  compareWithPeer("Map of the documents", median(maps.slice(1)), "umap-learn", layout.later);
  compare("  the first call", maps[0], "umap-learn", layout.first);
}

export function related({ db, runs }) {
  const [ours] = interleaved(runs, () => measureLatent("related", "--json", "--db", db));
  compareWithPeer(
    "Related documents, whole corpus",
    seconds(ours),
    "NumPy",
    peer("related", exported("documents", db), runs),
  );
}

/** On documents spread evenly over the corpus. */
export async function graph({ corpus }) {
  const lines = linesOf(corpus);
  if (lines.length < RELATED_SIZES.at(-1)) return;
  const [part, db] = [join(scratch, "part.jsonl"), join(scratch, "part.db")];
  let first;
  for (const size of RELATED_SIZES) {
    writeFileSync(
      part,
      Array.from({ length: size }, (_, i) => lines[Math.floor((i * lines.length) / size)]).join("\n"),
    );
    buildIndex(part, db);
    const time = measureLatent("related", "--json", "--db", db).seconds;
    first ??= time;
    printRow(`related, ${size} documents`, duration(time), "", `${(time / first).toFixed(2)} times`);
    printRow("  exact top 10 found", `${(100 * (await recall(db))).toFixed(2)}%`);
  }
}

/** `similar` compares one document with all, and so gives its exact list. */
async function recall(db) {
  const open = await LatentIndex.open(db);
  const lists = Object.entries((await open.related()).related);
  let [found, all] = [0, 0];
  for (let i = 0; i < CHECKED_DOCUMENTS; i++) {
    const [id, neighbours] = lists[Math.floor((i * lists.length) / CHECKED_DOCUMENTS)];
    const { hits } = open.similar(id);
    all += hits.length;
    found += hits.filter((hit) => neighbours.some((other) => other.id === hit.id)).length;
  }
  open.close();
  return found / all;
}
