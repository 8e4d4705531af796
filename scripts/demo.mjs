// Indexes the demo corpus, and shows what can be asked of it.
import { execFileSync } from "node:child_process";

const COMMANDS = [
  "index corpora/state-of-the-union.jsonl.gz",
  "search physicians -n 4 --explain",
  "terms oil -n 5",
  "topics --documents 1",
];

for (const command of COMMANDS) {
  console.log(`\n$ latent ${command} --db demo.db\n`);
  execFileSync(process.execPath, ["dist/latent.cjs", ...command.split(" "), "--db", "demo.db"], {
    stdio: "inherit",
  });
}
console.log("\nThe last hits for “physicians” never use the word. To look around in a browser:");
console.log("\n  node dist/latent.cjs serve --db demo.db");
