// Has 20 clients search a served index for a minute while other processes update it, and follows the server's memory.
// Usage: node scripts/soak.mjs CORPUS [BIN]    BIN is an installed `latent`; the default is this checkout's build.
/* global fetch, performance */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const CLIENTS = 20;
const SECONDS = Number(process.env.SOAK_SECONDS ?? 60);
const SAMPLES = 12;
/** The last third's mean memory may be this many times the middle third's. The first third is the warm-up. */
const ALLOWED_GROWTH = 1.15;

const [corpus, bin = fileURLToPath(new URL("../dist/latent.cjs", import.meta.url))] = process.argv.slice(2);
if (!corpus) {
  console.error("Usage: node scripts/soak.mjs CORPUS [BIN]");
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "latent-soak-"));
const command = (args) => [resolve(bin), ...args, "--db", join(folder, "soak.db"), "--json"];
const run = promisify(execFile);
const latent = async (...args) => JSON.parse((await run(process.execPath, command(args))).stdout);
const pick = (items) => items[Math.floor(Math.random() * items.length)];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

const [errors, times, memory] = [[], [], []];
const writes = { folds: 0, removals: 0, refits: 0 };
let running = true;

async function keepSearching(url, words) {
  while (running) {
    const [q, mode] = [`${pick(words)} ${pick(words)}`, pick(["hybrid", "semantic", "keyword"])];
    const start = performance.now();
    try {
      const response = await fetch(`${url}api/search?q=${encodeURIComponent(q)}&mode=${mode}`);
      const body = await response.json();
      if (!(body.hits?.length > 0)) errors.push(`${response.status} for "${q}": ${JSON.stringify(body)}`);
    } catch (error) {
      errors.push(`${error.message}: ${error.cause?.message}`);
    }
    times.push(performance.now() - start);
  }
}

async function keepWriting(words) {
  const file = join(folder, "added.jsonl");
  for (let round = 1; running; round++) {
    const records = Array.from({ length: 5 }, (_, i) => ({
      id: `soak-${round}-${i}`,
      text: Array.from({ length: 40 }, () => pick(words)).join(" "),
    }));
    writeFileSync(file, records.map((record) => JSON.stringify(record)).join("\n"));
    await latent("index", file);
    writes.folds++;
    await latent("remove", records[0].id);
    writes.removals++;
    if (round % 6 !== 2 || !running) continue;
    await latent("refit");
    writes.refits++;
  }
}

async function watch(pid) {
  console.log("seconds  searches  writes  errors  server MB");
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await sleep((1000 * SECONDS) / SAMPLES);
    memory.push(Number((await run("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024);
    const written = writes.folds + writes.removals + writes.refits;
    const row = [(sample * SECONDS) / SAMPLES, times.length, written, errors.length, memory.at(-1)];
    console.log(row.map((value, i) => value.toFixed(0).padStart([7, 10, 8, 8, 11][i])).join(""));
  }
  running = false;
}

let server;
try {
  await latent("index", resolve(corpus));
  const words = (await latent("topics", "--terms", "30")).topics.flatMap(({ terms }) =>
    terms.map(({ term }) => term),
  );
  server = spawn(process.execPath, command(["serve", "--port", "0"]), {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  const clients = Array.from({ length: CLIENTS }, () => keepSearching(url, words));
  const writer = keepWriting(words).catch((error) => errors.push(error.message));
  await Promise.all([watch(server.pid), writer, ...clients]);
} finally {
  running = false;
  server?.kill();
  rmSync(folder, { recursive: true });
}

times.sort((a, b) => a - b);
const [median, slow] = [0.5, 0.99].map((share) => times[Math.floor(share * times.length)].toFixed(0));
const growth = mean(memory.slice(-SAMPLES / 3)) / mean(memory.slice(SAMPLES / 3, -SAMPLES / 3));
console.log(`${times.length} searches: median ${median} ms, 99th percentile ${slow} ms.`);
console.log(
  `${writes.folds} folds, ${writes.removals} removals, ${writes.refits} refits. ${errors.length} errors.`,
);
console.log(`Memory in the last third was ${growth.toFixed(2)} times that in the middle third.`);
for (const error of [...new Set(errors)].slice(0, 10)) console.error(error);
process.exitCode = errors.length > 0 || growth > ALLOWED_GROWTH ? 1 : 0;
