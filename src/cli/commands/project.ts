import type { Command } from "commander";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { notifyUnknown } from "../layout/hits.js";
import { print } from "../output.js";

export function register(program: Command): void {
  addIndexCommand(program, "project <text...>", "Print a text's coordinates in the latent space", [
    "latent project jobs and wages --json",
  ]).action(async (words: string[], flags: IndexFlags) => {
    const result = await withIndex(flags, (index) => index.project(words.join(" ")));
    notifyUnknown(result, "model");
    print(flags, result, ({ vector }) => vector.map((value) => value.toFixed(6)).join(" "));
  });
}
