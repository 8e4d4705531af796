import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { bytesIn, scratch, shell } from "../support/cli.js";
import { indexOf, subjectDocuments } from "../support/corpora.js";

test("through many edits and removals, no id, word or field of an old version stays in the file", async () => {
  const random = uniformStream(1);
  const below = (count) => Math.floor(random() * count);
  const folder = scratch();
  let versions = 0;
  // The ids arrive out of order and the sizes vary, so that SQLite moves rows between pages.
  const version = (id) => {
    const mark = `qz${String(versions++).padStart(5, "0")}`;
    return { id, text: `${mark}t ${"ship harbour ".repeat(below(120))}`, note: `${mark}m`, mark };
  };
  const idOf = (i) => `${below(1000)}${"-".repeat(below(200))}qzid${String(i).padStart(4, "0")}`;
  const live = Array.from({ length: 2500 }, (_, i) => version(idOf(i)));
  const index = await indexOf(live, { dimensions: 2 }, join(folder, "a.db"));
  for (let round = 0; round < 12; round++) {
    const chosen = Array.from({ length: 40 }, () => live.splice(below(live.length), 1)[0].id);
    if (round % 2 === 0) await index.remove(chosen);
    else {
      live.push(...chosen.map(version));
      await index.add(live.slice(-chosen.length));
    }
    const allowed = new Set(live.flatMap(({ id, mark }) => [id.slice(-8), mark]));
    expect(
      bytesIn(folder)
        .match(/qzid\d{4}|qz\d{5}/g)
        .filter((mark) => !allowed.has(mark)),
    ).toEqual([]);
  }
  expect((await index.check()).documents).toBe(live.length);
});

test("a removal puts nothing in the temporary folder, and a large one gives its space back", async () => {
  const [folder, temporary] = [scratch(), scratch()];
  // More than SQLite's cache holds, so that a copy would need a file.
  const documents = subjectDocuments(600).map((document) => ({ ...document, padding: "x".repeat(100_000) }));
  (await indexOf(documents, {}, join(folder, "latent.db"))).close();
  const size = () => statSync(join(folder, "latent.db")).size;
  const whole = size();
  utimesSync(temporary, 1, 1);
  for (const removed of [documents.slice(0, 1), documents.slice(1, 300)]) {
    const line = `export SQLITE_TMPDIR=${temporary}; latent remove ${removed.map(({ id }) => id).join(" ")}`;
    expect(shell(folder, line).status).toBe(0);
    // A file that is made and removed at once still changes its folder's time.
    expect(statSync(temporary).mtimeMs).toBe(1000);
  }
  expect(size()).toBeLessThan(0.6 * whole);
});
