// Latent beside itself: changes to an index, and work that must grow in proportion.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LatentIndex } from "../../dist/index.js";
import {
  compare,
  duration,
  interleaved,
  measureLatent,
  printRow,
  removeIndex,
  sample,
  scratch,
  seconds,
  timed,
} from "./tools.mjs";

const FOLDER_FILES = 10_000;
const NAMED_FILES = 25_000;

export async function sync({ db, runs }) {
  const open = await LatentIndex.open(db);
  const documents = sample(open, FOLDER_FILES);
  open.close();
  const [folder, folderDb] = [join(scratch, "notes"), join(scratch, "notes.db")];
  const fileOf = (i) => join(folder, String(i % 100), `${i}.md`);
  for (let i = 0; i < 100; i++) mkdirSync(join(folder, String(i)), { recursive: true });
  documents.forEach(({ text }, i) => writeFileSync(fileOf(i), text));
  const run = () => measureLatent("index", folder, "--db", folderDb);
  const [full, one, removal] = interleaved(
    runs,
    () => (removeIndex(folderDb), run()),
    (round) => (writeFileSync(fileOf(round), `${documents[round].text}\n\nOne more paragraph.`), run()),
    (round) => measureLatent("remove", fileOf(round), "--db", folderDb),
  );
  compare(`One change in ${documents.length} files`, seconds(one), "full build", seconds(full));
  compare("  one removal", seconds(removal), "one change", seconds(one));
}

/** Work that must grow in proportion: each is timed at a size and at ten times that size. */
export async function growth({ db, runs }) {
  const report = (work, size, time) => {
    const [small, large] = interleaved(
      runs,
      () => time(size / 10),
      () => time(size),
    ).map(seconds);
    printRow(
      `${size} ${work}`,
      duration(large),
      `${size / 10} in ${duration(small)}`,
      `${(large / small).toFixed(1)} times`,
    );
  };
  const open = await LatentIndex.open(db);
  const documents = sample(open, NAMED_FILES);
  // Few words, so that most hits hold none of them, and are explained by their meaning.
  const query = (await open.topics({ count: 2, terms: 2 })).topics[1].terms.map(({ term }) => term).join(" ");
  report("hits", 10_000, (limit) => ({ seconds: timed(() => open.search(query, { limit })) }));
  open.close();

  const folder = join(scratch, "named");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const files = Array.from({ length: NAMED_FILES }, (_, i) => join(folder, `${i}.txt`));
  files.forEach((file, i) => writeFileSync(file, documents[i % documents.length].text));
  const index = (count) =>
    measureLatent("index", ...files.slice(0, count), "--db", join(folder, `${count}.db`));
  for (const count of [NAMED_FILES / 10, NAMED_FILES]) index(count);
  report("named files, unchanged", NAMED_FILES, index);
}
