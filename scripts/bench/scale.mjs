// npm run scale -- [DOCUMENTS...]
// Generates corpora (by default of 100,000, 300,000 and 1,000,000 documents), indexes each, reopens it and
// searches it. The largest passes 512 MB, both as a corpus and as a model.
import { closeSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { uniformStream } from "../../dist/linalg/matrix/random.js";
import { duration, latent, measureLatent, removeIndex, scratch } from "./tools.mjs";

const VOCABULARY = 2_000_000;
const SUBJECTS = 2000;
const SUBJECT_WORDS = 3000;
const SYLLABLES = [..."bdfgkmprtvz"].flatMap((consonant) => [..."aou"].map((vowel) => consonant + vowel));

function wordOf(rank) {
  let word = "";
  for (let rest = rank + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
}

/** Half of a document's words follow Zipf's law over the whole vocabulary, and half that of its two subjects. */
function generate(path, documents) {
  const random = uniformStream(1);
  const zipf = (size, shift) => Math.floor(shift * ((size / shift + 1) ** random() - 1));
  // Past rank 10,000 real vocabularies fall off faster, with the square of the rank.
  const general = () =>
    random() < 0.93
      ? zipf(10_000, 3)
      : Math.floor(1 / (1 / 10_000 - random() * (1 / 10_000 - 1 / VOCABULARY)));
  const subjects = Array.from({ length: SUBJECTS }, () =>
    Uint32Array.from({ length: SUBJECT_WORDS }, () => 300 + zipf(150_000, 2000)),
  );
  const words = Array.from({ length: VOCABULARY }, (_, rank) => wordOf(rank));
  const file = openSync(path, "w");
  for (let i = 0; i < documents; i++) {
    const own = [subjects[zipf(SUBJECTS, 30)], subjects[zipf(SUBJECTS, 30)]];
    const pick = () => (random() < 0.5 ? general() : own[Number(random() < 0.3)][zipf(SUBJECT_WORDS, 3)]);
    const text = Array.from({ length: 30 + Math.floor(175 * random()) }, () => words[pick()]).join(" ");
    writeSync(file, `${JSON.stringify({ id: `d${i}`, text })}\n`);
  }
  closeSync(file);
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 300_000, 1_000_000];
const [corpus, db] = [join(scratch, "corpus.jsonl"), join(scratch, "scale.db")];
const megabytes = (path) => `${Math.round(statSync(path).size / 1e6)} MB`;
for (const documents of sizes) {
  generate(corpus, documents);
  const build = measureLatent("index", corpus, "--db", db);
  const { entries, vocabulary, terms, convergence } = latent("info", "--db", db);
  const query = latent("show", "d77", "--db", db).text.split(" ").slice(0, 12).join(" ");
  const found = latent("search", query, "--db", db).hits.findIndex(({ id }) => id === "d77") + 1;
  const search = measureLatent("search", query, "--db", db);
  console.log(
    `${documents} documents (${megabytes(corpus)}), ${entries} non-zeros, ${vocabulary} terms, ${terms} in the model`,
  );
  console.log(
    `  index: ${duration(build.seconds)}, ${Math.round(build.mebibytes)} MiB at peak, file ${megabytes(db)}, ${convergence.steps} steps in ${convergence.precision} precision`,
  );
  console.log(
    `  search: ${duration(search.seconds)}; twelve words of one document find it at rank ${found || "none"}`,
  );
  rmSync(corpus);
  removeIndex(db);
}
