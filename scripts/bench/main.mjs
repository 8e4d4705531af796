// npm run bench -- [CORPUS.jsonl[.gz]...] [--runs 3] [--only PART,...] [--chart FILE.svg]
// Times Latent beside its peers in one run. docs/performance.md gives the method.
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { formats, index, svd } from "./building.mjs";
import { graph, peers, related, topics } from "./exploring.mjs";
import { generate } from "./generate.mjs";
import { live, steady } from "./live.mjs";
import { research } from "./research.mjs";
import { scale } from "./scale.mjs";
import { search } from "./searching.mjs";
import { cluster, mllib } from "./spark.mjs";
import { buildIndex, K, latent, peerTimes, scratch } from "./tools.mjs";
import { growth, sync } from "./updating.mjs";

/** Past this many documents, a corpus is spared the parts that take their peers many minutes. */
const SMALL = 50_000;
const FOR_SMALL = { svd, index, formats, search, live, peers, related, sync, growth, research, mllib };
const FOR_LARGE = { index, search, steady, topics, graph };
/** These generate their own corpora. */
const BY_THEMSELVES = { scale, cluster };
const NAMES = Object.keys({ ...FOR_SMALL, ...FOR_LARGE, ...BY_THEMSELVES });
/** The sizes of the corpora that are generated if none is named. */
const GENERATED = [20_000, 250_000];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    only: { type: "string", default: NAMES.join() },
    chart: { type: "string" },
  },
});
const [runs, only, db] = [Number(flags.runs), flags.only.split(","), join(scratch, "bench.db")];
if (!only.every((name) => NAMES.includes(name))) throw new Error(`The parts are ${NAMES.join(", ")}.`);
if (flags.chart && positionals.length !== 1)
  throw new Error("A chart shows one corpus, so name exactly one.");

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, k = ${K}, medians of ${runs} runs`,
);
const corpora = only.every((name) => name in BY_THEMSELVES)
  ? []
  : positionals.length > 0
    ? positionals
    : GENERATED.map((size) => generate(join(scratch, `generated-${size}.jsonl`), size));
for (const corpus of corpora) {
  console.log(`\n${basename(corpus)}`);
  buildIndex(corpus, db);
  const parts = latent("info", "--db", db).documents > SMALL ? FOR_LARGE : FOR_SMALL;
  for (const name of only) await parts[name]?.({ corpus, db, runs });
}
for (const name of only) await BY_THEMSELVES[name]?.();
if (flags.chart) {
  // The plotting library loads only now, so that it takes no memory while times are measured.
  const { speedChart } = await import("./chart.mjs");
  const title = `Latent against other programs: ${basename(corpora[0])}, ${cpus()[0].model}, ${availableParallelism()} cores`;
  writeFileSync(flags.chart, speedChart(peerTimes, title));
}
