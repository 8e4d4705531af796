import type { Command } from "commander";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { layOutInfo } from "../layout/info.js";
import { print } from "../output.js";

export function register(program: Command): void {
  addIndexCommand(program, "info", "Show the index's sizes, settings, spectrum and staleness", [
    "latent info --db papers.db",
  ]).action(async (flags: IndexFlags) =>
    print(flags, await withIndex(flags, (index) => index.info()), layOutInfo),
  );
}
