import type { Command } from "commander";
import { layOutInfo } from "../corpus/info.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../corpus/open.js";
import { print } from "../output.js";

export function register(program: Command): void {
  addIndexCommand(program, "info", "Show the index's sizes, settings, spectrum and staleness", [
    "latent info --db papers.db",
  ]).action(async (flags: IndexFlags) =>
    print(flags, await withIndex(flags, (index) => index.info()), layOutInfo),
  );
}
