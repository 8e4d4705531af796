import { type Command, Option } from "commander";
import { invalidOption } from "../../errors.js";
import type { LatentIndex } from "../../latent-index.js";
import type { Evaluation } from "../../search/evaluate.js";
import { DEFAULT_LIMIT, DEFAULT_MODE, MODES } from "../../search/options.js";
import type { SearchOptions } from "../../search/search.js";
import { readJudgements, readQueries } from "../../sources/inputs.js";
import { escapeField } from "../../text/escapes.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { layOutHits, notifyUnknown } from "../layout/hits.js";
import { positiveInteger, repeated } from "../options.js";
import { counted, notify, paint, print } from "../output.js";

type SearchFlags = IndexFlags & SearchOptions & { readonly queries?: string };

/** Keeps a query's -word from being taken for an option, by putting a space before it. A mistyped flag is no -word. */
export function protectExclusions(argv: readonly string[]): readonly string[] {
  if (argv[2] !== "search") return argv;
  const isExclusion = (argument: string, i: number): boolean =>
    /^-[a-zA-Z"\xc0-\uffff]/.test(argument) &&
    !/^-(?:[a-zA-Z]|n\d+|json|db|limit|mode|where|explain|queries|help)$/.test(argument) &&
    !/^--(db|queries|where)$/.test(argv[i - 1]);
  return argv.map((argument, i) => (i > 2 && isExclusion(argument, i) ? ` ${argument}` : argument));
}

async function answerAll(index: LatentIndex, path: string, flags: SearchFlags): Promise<void> {
  const queries = await readQueries(path);
  const { limit, mode = DEFAULT_MODE, where } = flags;
  const runs = queries.map(({ id, text }) => ({ id, hits: index.rank(text, { limit, mode, where }) }));
  const tag = `latent-${mode}`;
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

export function addSearch(program: Command): void {
  addIndexCommand(program, "search [query...]", "Rank documents by meaning and by keyword", [
    "latent search cost of medical care",
    `latent search '"heart attack" -smoking' --where 'year>=1990' --explain`,
    "latent search --queries queries.jsonl -n 1000 > run.txt",
  ])
    .option("-n, --limit <n>", `how many hits (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .addOption(new Option("--mode <name>", `how to rank (default: ${DEFAULT_MODE})`).choices(MODES))
    .option(
      "--where <condition>",
      "keep documents whose metadata meets it: = != < <= > >= (repeatable)",
      repeated,
    )
    .option("--explain", "say why each hit matched")
    .addOption(new Option("--queries <file>", "answer a file of queries, as a TREC run").conflicts("explain"))
    .action(async (words: string[], flags: SearchFlags) => {
      const { queries } = flags;
      if (words.length > 0 === (queries !== undefined)) {
        throw invalidOption("Give either a query, or a file of them with --queries.");
      }
      if (queries !== undefined) return withIndex(flags, (index) => answerAll(index, queries, flags));
      const result = await withIndex(flags, (index, options) => index.search(words.join(" "), options));
      notifyUnknown(result, flags.mode === "semantic" ? "model" : "index");
      if (result.hits.length === 0) notify("No documents match.");
      print(flags, result, layOutHits);
    });
}

function layOutEvaluation(evaluation: Evaluation): string {
  const line = (name: string, cells: string[]): string =>
    name.padEnd(9) + cells.map((cell) => cell.padStart(12)).join("");
  const rows = MODES.map((mode) => {
    const { ndcg10, map, recall100 } = evaluation[mode];
    return line(
      mode,
      [ndcg10, map, recall100].map((value) => value.toFixed(3)),
    );
  });
  return [
    paint("bold", line("Mode", ["nDCG@10", "MAP", "Recall@100"])),
    ...rows,
    `Judged queries: ${evaluation.queries}.`,
  ].join("\n");
}

export function addEval(program: Command): void {
  addIndexCommand(program, "eval", "Score the three search modes on judged queries", [
    "latent eval --queries queries.jsonl --qrels qrels.tsv",
  ])
    .requiredOption("--queries <file>", "the queries, in BEIR's or TREC's layout")
    .requiredOption("--qrels <file>", "the relevance judgements")
    .action(async (flags: IndexFlags & { queries: string; qrels: string }) => {
      const [queries, judgements] = [await readQueries(flags.queries), await readJudgements(flags.qrels)];
      const evaluation = await withIndex(flags, (index) => index.evaluate(queries, judgements));
      if (evaluation.missingDocuments > 0)
        notify(
          `The index lacks ${counted(evaluation.missingDocuments, "relevant document")}, counted as missed.`,
        );
      print(flags, evaluation, layOutEvaluation);
    });
}
