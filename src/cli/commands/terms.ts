import type { Command } from "commander";
import { addIndexCommand, addNeighbourFlags, type NeighbourFlags, withIndex } from "../index-flags.js";
import { notifyUnknown } from "../layout/hits.js";
import { inline, notify, print } from "../output.js";

export function register(program: Command): void {
  const command = addIndexCommand(program, "terms <words...>", "List the terms nearest in meaning", [
    "latent terms oil",
  ]);
  addNeighbourFlags(command, "terms").action(async (words: string[], flags: NeighbourFlags) => {
    const result = await withIndex(flags, (index) => index.terms(words, flags));
    notifyUnknown(result, "model");
    if (result.terms.length === 0) notify("No terms are near.");
    print(flags, result, ({ terms }) =>
      terms.map(({ term, score }) => `${score.toFixed(3)}  ${inline(term)}`).join("\n"),
    );
  });
}
