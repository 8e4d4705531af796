import type { Command } from "commander";
import type { RelatedOptions, RelatedResult } from "../../search/neighbours/similar.js";
import {
  addIndexCommand,
  addNeighbourFlags,
  type IndexFlags,
  threadsOption,
  withIndex,
} from "../index-flags.js";
import { inline, notify, paint, print } from "../output.js";
import { withProgress } from "../progress.js";

function layOut({ related }: RelatedResult): string {
  const blocks = Object.entries(related)
    .filter(([, neighbours]) => neighbours.length > 0)
    .map(([id, neighbours]) =>
      [
        paint("cyan", inline(id)),
        ...neighbours.map((near) => `  ${near.score.toFixed(3)}  ${inline(near.id)}`),
      ].join("\n"),
    );
  if (blocks.length === 0) notify("No documents are related.");
  return blocks.join("\n");
}

export function register(program: Command): void {
  const command = addIndexCommand(program, "related", "List the nearest documents of every document", [
    "latent related -n 5 --json > related.json",
    "latent related --min-score 0.9    # near-duplicates",
  ]);
  addNeighbourFlags(command, "neighbours each")
    .addOption(threadsOption())
    .action(async (flags: IndexFlags & RelatedOptions) => {
      const result = await withIndex(flags, (index) =>
        withProgress((onProgress) => Promise.resolve(index.related({ ...flags, onProgress }))),
      );
      print(flags, result, layOut);
    });
}
