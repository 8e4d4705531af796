import type { Command } from "commander";
import { LatentError } from "../../errors.js";
import { addIndexCommand, addNeighbourFlags, type NeighbourFlags, withIndex } from "../index-flags.js";
import { layOutHits } from "../layout/hits.js";
import { notify, print } from "../output.js";

async function pipedText(named: boolean): Promise<{ text: string }> {
  const text =
    named || !process.stdin.isTTY ? await (await import("../../sources/inputs.js")).readStandardInput() : "";
  if (text.trim() === "")
    throw new LatentError("INVALID_OPTION", "Give the ids of some documents, or a text on standard input.");
  return { text };
}

export function register(program: Command): void {
  const command = addIndexCommand(
    program,
    "similar [ids...]",
    "Find documents like these, or like a text on standard input",
    ["latent similar notes/coffee.md", "latent similar < draft.txt"],
  );
  addNeighbourFlags(command, "documents").action(async (ids: string[], flags: NeighbourFlags) => {
    const piped = ids.length === 0 || (ids.length === 1 && ids[0] === "-");
    const result = await withIndex(flags, async (index) =>
      index.similar(piped ? await pipedText(ids.length > 0) : ids, flags),
    );
    if (result.hits.length === 0) notify("No documents are similar.");
    print(flags, result, layOutHits);
  });
}
