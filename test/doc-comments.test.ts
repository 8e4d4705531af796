import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { program, root } from "./support/cli.js";

const EXAMPLES = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts") && !path.endsWith(".d.ts"))
  .flatMap((path) => {
    const source = readFileSync(join(root, "src", path), "utf8").replace(/^ *\* ?/gm, "");
    return Array.from(source.matchAll(/@example\s+```js\n([^]*?)```/g), ([, code]) => [path, code]);
  });

const FOLDERS = `mkdir notes public
echo "Steep the leaves." > notes/tea.md
echo "<title>Tea</title><p>Steep the leaves in hot water." > public/tea.html`;

/** An example of a method has no import, and takes an open index for granted. */
const withIndex = (code) => `import { LatentIndex } from "latent-lsa";
const index = await LatentIndex.open(":memory:");
await index.sync(${JSON.stringify(join(root, "corpora/notes"))});
await index.add([{ id: "tea", text: "Steep the leaves in hot water, and drink.", metadata: { year: 2024 } }]);
${code}
await index.close();`;

test("the main calls have examples", () => {
  const all = EXAMPLES.map(([, code]) => code).join();
  const calls = [
    "open",
    "add",
    "sync",
    "search",
    "similar",
    "topics",
    "truncatedSvd",
    "pca",
    "factorAnalysis",
  ];
  expect(calls.filter((call) => !all.includes(`${call}(`))).toEqual([]);
});

test.skipIf(process.platform === "win32").each(EXAMPLES)("an example in %s runs (%#)", (_, code) => {
  const printed = program(code.includes("import ") ? code : withIndex(code), { before: FOLDERS });
  expect(printed).toMatch(/\w/);
  expect(printed).not.toMatch(/undefined|NaN/);
});
