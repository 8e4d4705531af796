import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { IndexHandle } from "../../src/jobs/handle.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { Blocks } from "../../src/store/blocks.js";
import { root, scratch } from "../support/cli.js";
import { indexOf, openIndex, randomWords, subjectDocuments } from "../support/corpora.js";

/** Reads as any other program would, and so waits for the moments in which a background merge has the file to itself. */
function stored(path, job) {
  const index = new IndexHandle(path, {});
  try {
    return index.read((_, reader) => job(reader));
  } finally {
    index.session.close();
  }
}

/** Each term's spellings, and the documents that its postings name, with their counts. */
const contentsOf = (path) =>
  stored(path, (reader) => {
    const idOf = new Map(Array.from(reader.heads(), ({ key, id }) => [key, id]));
    const terms = Array.from({ length: reader.state.termIds }, (_, id) => [id, reader.term(id)]).filter(
      ([, entry]) => entry,
    );
    return Object.fromEntries(
      terms.map(([id, { term, documentFrequency, spellings }]) => {
        const { indices, counts } = reader.postings(id);
        const holders = Array.from(
          indices,
          (row, at) => `${idOf.get(reader.owners[row])} ${counts[at] & 0xfffff}`,
        );
        return [term, [documentFrequency, spellings, holders.sort().join()]];
      }),
    );
  });

test("after single adds, updates and removals, the terms and the postings are those of a fresh build", async () => {
  const folder = scratch();
  const random = uniformStream(2);
  const below = (count) => Math.floor(random() * count);
  // Every document has "tide", whose list is so long that it is cut into chunks.
  const withTide = ({ id, text }) => ({ id, text: `tide ${text}` });
  const live = new Map(subjectDocuments(8150).map((document) => [document.id, withTide(document)]));
  const options = { dimensions: 4, boilerplate: "keep" };
  const index = await indexOf(live.values(), options, join(folder, "a.db"));
  const other = await openIndex(index.path);
  const words = randomWords(1600).map(({ text }) => text);
  const seen = new Set();
  for (let step = 0; step < 360; step++) {
    const known = [...live.keys()][step % 2 === 0 ? below(live.size) : live.size - 1 - below(20)];
    const text = `tide ${["Tides", "ships", "sailors"][below(3)]} rare${below(90)}x ${words.splice(0, 4).join(" ")}`;
    const writer = step % 50 === 49 ? other : index;
    if (step % 6 === 5) await writer.remove(live.delete(known) && known);
    else {
      const id = step % 6 === 4 ? known : `new-${step}`;
      await writer.add([live.set(id, { id, text }).get(id)]);
    }
    if (step % 30 === 0) {
      const ask = (one) =>
        one.search("tide ships", { where: { not: { id: known } }, facets: ["id"], limit: 30 });
      expect(ask(index)).toEqual(ask(await openIndex(index.path)));
    }
    if (step === 150) await index.idle();
    seen.add(stored(index.path, ({ state }) => state.pendingRows > 0));
  }
  await Promise.all([index.idle(), other.idle()]);
  expect([
    seen.has(true),
    stored(index.path, ({ state }) => state.chunks > 0),
    (await index.check()).ok,
  ]).toEqual([true, true, true]);
  await indexOf(live.values(), options, join(folder, "b.db"));
  expect(contentsOf(index.path)).toEqual(contentsOf(join(folder, "b.db")));
});

test("pending rows are merged into chunks and buckets, and no count is lost", async () => {
  const folder = scratch();
  const documents = randomWords(8750).map(({ id, text }) => ({ id, text: `tide ${text}` }));
  const options = { dimensions: 2, boilerplate: "keep" };
  const index = await indexOf(documents.slice(0, 8000), options, join(folder, "a.db"));
  for (let from = 8000; from < documents.length; from += 25)
    await index.add(documents.slice(from, from + 25));
  await index.idle();
  expect(
    stored(index.path, ({ state }) => [state.chunks, state.pendingRows < 200, state.changedRows]),
  ).toEqual([2, true, 750]);
  await indexOf(documents, options, join(folder, "b.db"));
  expect(contentsOf(index.path)).toEqual(contentsOf(join(folder, "b.db")));
});

test("an add changes as few pages in a large index as in a small one, and a removal leaves no pending count", async () => {
  const changedPages = [];
  for (const count of [2000, 20_000]) {
    const [document, ...documents] = randomWords(count);
    const index = await indexOf(documents, { dimensions: 8 }, join(scratch(), "a.db"));
    const before = readFileSync(index.path);
    await index.add([document]);
    const after = readFileSync(index.path);
    const page = (bytes, i) => bytes.subarray(16384 * i, 16384 * (i + 1));
    changedPages.push(
      Array.from({ length: after.length / 16384 }).filter((_, i) => !page(before, i).equals(page(after, i)))
        .length,
    );
    await index.remove(document.id);
    // The block has one list, which is empty.
    expect(stored(index.path, ({ sql }) => new Blocks(sql).get("term-counts", 0).length)).toBe(8);
  }
  expect(Math.max(...changedPages)).toBeLessThan(24);
});

test("metadata changes without the text, and counts for nothing toward a refit", async () => {
  const index = await indexOf(subjectDocuments(30));
  const years = () => index.search("ship", { facets: ["year"], where: { id: "sea-0" } }).facets.year;
  expect(years()).toEqual([{ value: "2000", documents: 1 }]);
  expect(await index.update("sea-0", { metadata: { year: 1999, subject: null, seen: true } })).toMatchObject({
    updated: 1,
    refitted: false,
  });
  expect([index.show("sea-0").metadata, years()]).toEqual([
    { year: 1999, seen: true },
    [{ value: "1999", documents: 1 }],
  ]);
  expect([index.info().staleness.passages, index.fields(), index.has("sea-0"), index.has("SEA-0")]).toEqual([
    0,
    ["id", "seen", "subject", "year"],
    true,
    false,
  ]);
  await expect(index.update("none", { title: "x" })).rejects.toMatchObject({ code: "UNKNOWN_ID" });
});

test("a program that is killed amid single writes loses none that it was told of, and its removed text is erased", async () => {
  const folder = scratch();
  const path = join(folder, "a.db");
  (await indexOf(subjectDocuments(1100), { dimensions: 4 }, path)).close();
  // Each round adds a document and removes the one before. Its long texts make merges and refits fall due.
  const PROGRAM = `
    import { writeSync } from "node:fs";
    import { LatentIndex } from ${JSON.stringify(join(root, "dist/index.js"))};
    const index = await LatentIndex.open("a.db");
    for (let n = Number(process.argv[1]); ; n++) {
      const words = Array.from({ length: 500 }, (_, i) => "w" + ((n * 31 + i * 7) % 3000));
      await index.add([{ id: "n" + n, text: "qz" + n + "z " + words.join(" ") }]);
      if (index.has("n" + (n - 1))) await index.remove("n" + (n - 1));
      writeSync(1, n + "\\n");
    }`;
  let next = 0;
  for (let round = 0; round < 10; round++) {
    const child = spawn(process.execPath, ["--input-type=module", "-e", PROGRAM, String(next)], {
      cwd: folder,
    });
    let told = "";
    child.stdout.on("data", (chunk) => (told += chunk));
    await once(child.stdout, "data");
    await setTimeout(7 + 137 * round);
    child.kill("SIGKILL");
    await once(child, "close");
    const last = Number(told.trim().split("\n").at(-1));
    const index = await openIndex(path);
    const left = index.list({ where: "id~n*" }).documents.map(({ id }) => Number(id.slice(1)));
    expect([String(last), `${last},${last + 1}`, String(last + 1)]).toContain(left.join());
    expect((await index.check()).documents).toBe(1100 + left.length);
    await index.remove(left.map((n) => `n${n}`));
    await index.idle();
    expect([readdirSync(folder), readFileSync(path, "latin1").match(/qz\d+z/g)]).toEqual([["a.db"], null]);
    next = last + 2;
  }
});
