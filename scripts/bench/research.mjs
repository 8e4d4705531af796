// The commands that compare texts, predict a number and keep topics, each at one size and at ten times that size.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LatentIndex } from "../../dist/index.js";
import {
  buildIndex,
  duration,
  interleaved,
  measureLatent,
  median,
  printRow,
  sample,
  scratch,
  seconds,
  timedAsync,
} from "./tools.mjs";

const MATRIX_TEXTS = 1000;
const ADDS = 100;

/** Writes the inputs for so many documents, and returns the arguments of each command. */
function prepare(documents, share) {
  const own = documents.slice(0, Math.round(share * documents.length));
  const file = (name, lines) => {
    const path = join(scratch, `${own.length}-${name}`);
    writeFileSync(path, lines.join("\n"));
    return path;
  };
  const sentences = own.map(({ text }) => `${(text.match(/\p{L}+/gu) ?? []).slice(0, 15).join(" ")} End`);
  // Half of the documents have a number to learn from.
  const records = own.map(({ id, text }, i) =>
    JSON.stringify({ id, text, size: i % 2 === 0 ? Math.log1p(text.length) : null }),
  );
  const db = ["--db", join(scratch, `${own.length}.db`)];
  buildIndex(file("records.jsonl", records), db[1]);
  const pairs = file("pairs.csv", [
    "a,b",
    ...sentences.map((sentence, i) => `${sentence},${sentences.at(i - 1)}`),
  ]);
  const ids = own.slice(0, Math.round(Math.sqrt(share) * MATRIX_TEXTS)).map(({ id }) => id);
  const commands = {
    "compare --pairs, no index": ["compare", "--pairs", pairs, "--no-index"],
    "compare --pairs": ["compare", "--pairs", pairs, ...db],
    "compare --sentences": [
      "compare",
      "--sentences",
      file(
        "text.txt",
        sentences.map((one) => `Then ${one}.`),
      ),
      ...db,
    ],
    [`compare --matrix of ${MATRIX_TEXTS} ids`]: ["compare", "--matrix", "--ids", ...ids, "--json", ...db],
    score: ["score", "size", ...db],
    "terms --of": ["terms", "--of", ids[0], ...db],
    "topics --keep": ["topics", "--forget", "--keep", ...db],
    "topics --report, kept": ["topics", "--report", join(scratch, "report.html"), ...db],
    "topics --of, kept": ["topics", "--of", sentences[0], ...db],
    "search --facet topic": ["search", sentences[0], "--facet", "topic", ...db],
  };
  return { commands, path: db[1] };
}

export async function research({ db, runs }) {
  const open = await LatentIndex.open(db);
  const documents = sample(open, open.info().documents);
  await open.close();
  const sizes = [0.1, 1].map((share) => prepare(documents, share));
  const report = (work, [small, large]) =>
    printRow(work, duration(large), `a tenth in ${duration(small)}`, `${(large / small).toFixed(1)} times`);
  for (const work of Object.keys(sizes[0].commands))
    report(
      work,
      interleaved(
        runs,
        ...sizes.map(
          ({ commands }) =>
            () =>
              measureLatent(...commands[work]),
        ),
      ).map(seconds),
    );
  const adds = [];
  for (const { path } of sizes) {
    const [index, times] = [await LatentIndex.open(path), []];
    for (const { id, text } of documents.slice(-ADDS))
      times.push(await timedAsync(() => index.add([{ id: `new ${id}`, text }])));
    adds.push(median(times));
    await index.close();
  }
  report("One add, with kept topics", adds);
}
