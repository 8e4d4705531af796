import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { Connection } from "../../src/store/connection.js";
import { StoredIndex } from "../../src/store/stored-index.js";
import { program, root, scratch } from "../support/cli.js";
import { indexOf, subjectDocuments } from "../support/corpora.js";

const ENTRY = `
  import { installHost } from "./src/linalg/kernels/host.js";
  import { similarToIds } from "./src/neighbours/similar.js";
  import { search } from "./src/search/search.js";
  import { Snapshot } from "./src/corpus/snapshot.js";

  installHost({ sharesMemory: true, kernels: () => new WebAssembly.Module(wasm), threadCount: () => 1 });
  const snapshot = new Snapshot(reader);
  answer(JSON.stringify([search(snapshot, query, options), similarToIds(snapshot, ["sea-0"], {})]));`;

test("search, bundled for a browser, gives the same answers where there is no Node", async () => {
  const index = await indexOf(subjectDocuments(60), {}, join(scratch(), "a.db"));
  const [query, options] = ['"ship" harbour -tide', { explain: true, where: "year>2002" }];
  const expected = [index.search(query, options), index.similar("sea-0")];
  expect(expected[0].hits.length).toBeGreaterThan(0);

  const connection = new Connection(index.path);
  onTestFinished(() => connection.close());
  const bundle = buildSync({
    stdin: { contents: ENTRY, resolveDir: root },
    bundle: true,
    platform: "browser",
    write: false,
  });
  let answered;
  runInNewContext(bundle.outputFiles[0].text, {
    ...{
      query,
      TextEncoder,
      options,
      reader: new StoredIndex(connection),
      answer: (json) => (answered = JSON.parse(json)),
    },
    wasm: readFileSync(join(root, "dist/kernels.wasm")),
  });
  expect(answered).toEqual(expected);
});

test("an index that has not been written loads no database", () => {
  const printed = program(`
    import { createRequire } from "node:module";
    import { LatentIndex } from "latent-lsa";
    const index = await LatentIndex.open("new.db");
    const results = [index.search("ship").hits, (await index.topics()).topics, index.info().documents];
    const modules = Object.keys(createRequire(import.meta.url).cache);
    console.log(JSON.stringify([...results, modules.filter((path) => path.includes("sqlite"))]));`);
  expect(JSON.parse(printed)).toEqual([[], [], 0, []]);
});
