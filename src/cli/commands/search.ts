import { type Command, Option } from "commander";
import { LatentError } from "../../errors.js";
import type { LatentIndex } from "../../latent-index.js";
import type { SearchOptions } from "../../search/search.js";
import { escapeField } from "../../text/escapes.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { layOutHits, notifyUnknown } from "../layout/hits.js";
import { positiveInteger, repeated } from "../options.js";
import { notify, print } from "../output.js";

type Flags = IndexFlags & SearchOptions & { readonly queries?: string };

/** Keeps a query's -word from being taken for an option, by putting a space before it. A mistyped flag is no -word. */
export function protectExclusions(argv: readonly string[]): readonly string[] {
  if (argv[2] !== "search") return argv;
  const isExclusion = (argument: string, i: number): boolean =>
    /^-[a-zA-Z"\xc0-\uffff]/.test(argument) &&
    !/^-(?:[a-zA-Z]|n\d+|json|db|limit|mode|where|explain|queries|help)$/.test(argument) &&
    !/^--(db|queries|where)$/.test(argv[i - 1]);
  return argv.map((argument, i) => (i > 2 && isExclusion(argument, i) ? ` ${argument}` : argument));
}

async function answerAll(index: LatentIndex, path: string, flags: Flags): Promise<void> {
  const queries = await (await import("../../sources/inputs.js")).readQueries(path);
  const runs = queries.map(({ id, text }) => ({ id, hits: index.rank(text, flags) }));
  const tag = `latent-${flags.mode ?? "hybrid"}`;
  print(flags, { runs }, () =>
    runs
      .flatMap(({ id, hits }) =>
        hits.map(
          (hit, i) => `${escapeField(id)} Q0 ${escapeField(hit.id)} ${i + 1} ${hit.score.toFixed(8)} ${tag}`,
        ),
      )
      .join("\n"),
  );
}

export function register(program: Command): void {
  addIndexCommand(program, "search [query...]", "Rank documents by meaning and by keyword", [
    "latent search cost of medical care",
    `latent search '"heart attack" -smoking' --where 'year>=1990' --explain`,
    "latent search --queries queries.jsonl -n 1000 > run.txt",
  ])
    .option("-n, --limit <n>", "how many hits (default: 10)", positiveInteger)
    .addOption(
      new Option("--mode <name>", "how to rank (default: hybrid)").choices(["hybrid", "semantic", "keyword"]),
    )
    .option(
      "--where <condition>",
      "keep documents whose metadata meets it: = != < <= > >= (repeatable)",
      repeated,
    )
    .option("--explain", "say why each hit matched")
    .addOption(new Option("--queries <file>", "answer a file of queries, as a TREC run").conflicts("explain"))
    .action(async (words: string[], flags: Flags) => {
      const { queries } = flags;
      if (words.length > 0 === (queries !== undefined)) {
        throw new LatentError("INVALID_OPTION", "Give either a query, or a file of them with --queries.");
      }
      if (queries !== undefined) return withIndex(flags, (index) => answerAll(index, queries, flags));
      const result = await withIndex(flags, (index) => index.search(words.join(" "), flags));
      notifyUnknown(result, flags.mode === "semantic" ? "model" : "index");
      if (result.hits.length === 0) notify("No documents match.");
      print(flags, result, layOutHits);
    });
}
