import type { Command } from "commander";
import type { LatentIndex } from "../../api/latent-index.js";
import { addCommand } from "../options.js";

export interface IndexFlags {
  readonly db?: string;
  readonly json?: boolean;
}

/** Adds a command that works on an index. */
export function addIndexCommand(
  program: Command,
  usage: string,
  summary: string,
  examples: string[],
): Command {
  return addCommand(program, usage, summary, examples).option(
    "--db <file>",
    "the index (default: $LATENT_DB, else latent.db)",
  );
}

/** Runs a job on the index that the flags name. It must exist, unless `create` is set. */
export async function withIndex<Result>(
  { db }: IndexFlags,
  job: (index: LatentIndex) => Result | Promise<Result>,
  create: boolean = false,
): Promise<Result> {
  const { LatentIndex } = await import("../../api/latent-index.js");
  const index = await LatentIndex.open(db ?? (process.env.LATENT_DB || "latent.db"), { create });
  try {
    return await job(index);
  } finally {
    index.close();
  }
}
