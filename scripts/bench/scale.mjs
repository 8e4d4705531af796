// Generates corpora, indexes each, reopens it and searches it. The largest passes 512 MB, both as a corpus and as a model.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { generate } from "./generate.mjs";
import { duration, latent, measureLatent, removeIndex, scratch } from "./tools.mjs";

const SIZES = [100_000, 300_000, 1_000_000];
const [corpus, db] = [join(scratch, "corpus.jsonl"), join(scratch, "scale.db")];
const megabytes = (path) => `${Math.round(statSync(path).size / 1e6)} MB`;

export function scale() {
  console.log();
  for (const documents of SIZES) {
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
}
