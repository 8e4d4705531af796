import type { Command } from "commander";
import { invalidOption } from "../../errors.js";
import type { RelatedOptions, RelatedResult } from "../../search/neighbours/related.js";
import { readStandardInput } from "../../sources/inputs.js";
import {
  addIndexCommand,
  addNeighbourFlags,
  type IndexFlags,
  type NeighbourFlags,
  threadsOption,
  withIndex,
} from "../index-flags.js";
import { layOutHits, notifyReading } from "../layout/hits.js";
import { inline, notify, paint, print } from "../output.js";
import { withProgress } from "../progress.js";

async function pipedText(named: boolean): Promise<{ text: string }> {
  const text = named || !process.stdin.isTTY ? await readStandardInput() : "";
  if (text.trim() === "") throw invalidOption("Give the ids of some documents, or a text on standard input.");
  return { text };
}

export function addSimilar(program: Command): void {
  const command = addIndexCommand(
    program,
    "similar [ids...]",
    "Find documents like these, or like a text on standard input",
    ["latent similar notes/coffee.md", "latent similar < draft.txt"],
  );
  addNeighbourFlags(command, "documents").action(async (ids: string[], flags: NeighbourFlags) => {
    const piped = ids.length === 0 || (ids.length === 1 && ids[0] === "-");
    const result = await withIndex(flags, async (index, options) =>
      index.similar(piped ? await pipedText(ids.length > 0) : ids, options),
    );
    if (result.hits.length === 0) notify("No documents are similar.");
    print(flags, result, layOutHits);
  });
}

function layOutRelated({ related }: RelatedResult): string {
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

export function addRelated(program: Command): void {
  const command = addIndexCommand(program, "related", "List the nearest documents of every document", [
    "latent related -n 5 --json > related.json",
    "latent related --min-score 0.9    # near-duplicates",
  ]);
  addNeighbourFlags(command, "neighbours each")
    .addOption(threadsOption())
    .action(async (flags: IndexFlags & RelatedOptions) => {
      const result = await withIndex(flags, (index, options) =>
        withProgress((onProgress) => Promise.resolve(index.related({ ...options, onProgress }))),
      );
      print(flags, result, layOutRelated);
    });
}

export function addTerms(program: Command): void {
  const command = addIndexCommand(program, "terms <words...>", "List the terms nearest in meaning", [
    "latent terms oil",
  ]);
  addNeighbourFlags(command, "terms").action(async (words: string[], flags: NeighbourFlags) => {
    const result = await withIndex(flags, (index, options) => index.terms(words, options));
    notifyReading(result);
    if (result.terms.length === 0) notify("No terms are near.");
    print(flags, result, ({ terms }) =>
      terms.map(({ term, score }) => `${score.toFixed(3)}  ${inline(term)}`).join("\n"),
    );
  });
}

export function addProject(program: Command): void {
  addIndexCommand(program, "project <text...>", "Print a text's coordinates in the latent space", [
    "latent project jobs and wages --json",
  ]).action(async (words: string[], flags: IndexFlags) => {
    const result = await withIndex(flags, (index) => index.project(words.join(" ")));
    notifyReading(result);
    print(flags, result, ({ vector }) => vector.map((value) => value.toFixed(6)).join(" "));
  });
}
