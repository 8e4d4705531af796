import { type Command, Option } from "commander";
import type { NarrowOptions } from "../../corpus/options.js";
import { invalidOption } from "../../errors.js";
import type { RelatedOptions } from "../../neighbours/related.js";
import type { SimilarOptions } from "../../neighbours/similar.js";
import { readStandardInput } from "../../sources/inputs.js";
import {
  addIndexCommand,
  addNeighbourFlags,
  type IndexFlags,
  threadsOption,
  whereOption,
  withDocuments,
  withIndex,
} from "../index-flags.js";
import { layOutHits, notifyQueryNotes } from "../layout/hits.js";
import { printGroups, printRelated } from "../layout/related.js";
import { layOutGroupTerms } from "../layout/topics.js";
import { onlyOnce, repeated } from "../options.js";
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
    [
      "latent similar notes/coffee.md",
      "latent similar < draft.txt",
      "latent similar 17 52 --unlike 3 --unlike 8 -n 100",
    ],
  );
  addNeighbourFlags(command, "documents")
    .option("--unlike <id>", "an example of what is not wanted (repeatable)", repeated)
    .addOption(whereOption())
    .action(async (ids: string[], flags: IndexFlags & SimilarOptions) => {
      const piped = ids.length === 0 || (ids.length === 1 && ids[0] === "-");
      const result = await withDocuments(flags, async (index, options) =>
        index.similar(piped ? await pipedText(ids.length > 0) : ids, options),
      );
      if (result.hits.length === 0 && !result.warnings) notify("No documents are similar.");
      print(flags, result, layOutHits);
    });
}

export function addRelated(program: Command): void {
  const command = addIndexCommand(program, "related", "List the nearest documents of every document", [
    "latent related -n 5 --json > related.json",
    "latent related --groups    # near-duplicates",
  ]);
  addNeighbourFlags(command, "neighbours each")
    .addOption(
      new Option("--groups", "list each set of near-duplicates once (default --min-score: 0.9)").conflicts(
        "limit",
      ),
    )
    .option("--exact", "compare every pair, even among more than 50,000 documents")
    .addOption(whereOption())
    .addOption(threadsOption())
    .action(({ groups, ...flags }: IndexFlags & RelatedOptions & { groups?: boolean }) =>
      withDocuments(flags, async (index, options) => {
        if (groups)
          printGroups(
            flags,
            await withProgress((onProgress) => index.duplicates({ ...options, onProgress })),
          );
        else
          printRelated(flags, await withProgress((onProgress) => index.related({ ...options, onProgress })));
      }),
    );
}

const TERM_SCORES = `A near term's cosine is the plain one between two rows of V·Σ, as "compare" and "export terms" give it. Its
score, which orders the list, is the mean of that cosine and those in three smaller numbers of dimensions.`;

export function addTerms(program: Command): void {
  const command = addIndexCommand(
    program,
    "terms [words...]",
    "List the terms nearest in meaning, a document's key terms, or those that set groups apart",
    ["latent terms oil", "latent terms --of notes/coffee.md", "latent terms --by party --where 'year>=1990'"],
  );
  addNeighbourFlags(command, "terms")
    .addHelpText("after", `\n${TERM_SCORES}`)
    .option("--of <id>", "list the key terms of this document", onlyOnce)
    .option("--by <field>", "list the words that set apart the documents with each of its values", onlyOnce)
    .addOption(whereOption())
    .action(
      async (
        words: string[],
        { by, of, ...flags }: IndexFlags & NarrowOptions & { by?: string; of?: string },
      ) => {
        if (
          [words.at(0), by, of].filter((given) => given !== undefined).length !== 1 ||
          (by === undefined && flags.where)
        )
          throw invalidOption(
            "Give either some words, a document with --of, or a field with --by. Only --by takes --where.",
          );
        if (of !== undefined)
          return print(
            flags,
            await withDocuments(flags, (index, options) => index.termsOf(of, options)),
            ({ terms }) => terms.map(({ term, score }) => `${score.toFixed(3)}  ${inline(term)}`).join("\n"),
          );
        if (by !== undefined)
          return print(
            flags,
            await withDocuments(flags, (index, options) => index.termsBy(by, options)),
            layOutGroupTerms,
          );
        const result = await withIndex(flags, (index, options) => index.terms(words, options));
        notifyQueryNotes(result);
        if (result.terms.length === 0) notify("No terms are near.");
        print(flags, result, ({ terms }) =>
          terms
            .map(
              ({ term, score, cosine }) =>
                `${score.toFixed(3)}  ${inline(term).padEnd(20)}  ${paint("dim", `cosine ${cosine.toFixed(3)}`)}`,
            )
            .join("\n"),
        );
      },
    );
}

export function addProject(program: Command): void {
  addIndexCommand(program, "project <text...>", "Print a text's coordinates in the latent space", [
    "latent project jobs and wages --json",
  ])
    .addHelpText(
      "after",
      `\nThe coordinates are x·V, so even one word is placed as a document is. To compare two words, use "compare".`,
    )
    .action(async (words: string[], flags: IndexFlags) => {
      const result = await withIndex(flags, (index) => index.project(words.join(" ")));
      notifyQueryNotes(result);
      print(flags, result, ({ vector }) => vector.map((value) => value.toFixed(6)).join(" "));
    });
}
