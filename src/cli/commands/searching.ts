import { type Command, Option } from "commander";
import { invalidOption } from "../../errors.js";
import type { LatentIndex } from "../../latent-index.js";
import type { Evaluation } from "../../search/evaluate.js";
import { hasOnlyWeakHits, NO_STRONG_HIT, interpretationNotes } from "../../search/notes.js";
import { DEFAULT_MODE, MODES } from "../../search/options.js";
import type { Correction } from "../../search/query/query.js";
import type { SearchOptions } from "../../search/search.js";
import { readJudgements, readQueries } from "../../sources/inputs.js";
import { escapeField } from "../../text/escapes.js";
import {
  addIndexCommand,
  addPageFlags,
  type IndexFlags,
  type PageFlags,
  pageOptions,
  withDocuments,
} from "../index-flags.js";
import { layOutSearch, notifyQueryNotes } from "../layout/hits.js";
import { layOutCounts, layOutList, paragraphs } from "../layout/pages.js";
import { finiteNumber, positiveInteger } from "../options.js";
import { counted, inline, notify, paint, print } from "../output.js";

type SearchFlags = PageFlags & Omit<SearchOptions, "facets"> & { readonly queries?: string };

const SEARCH_FLAG =
  /^-(?:[nh]|n\d+|-?(?:json|db|limit|mode|where|explain|queries|help|typing|exact|passages|min-relevance|strong|no-count|offset|sort|facet|version)(?:=.*)?)$/s;

/**
 * Puts a space before each -word or --word in `latent search` that is not one of its flags, so that Commander
 * treats it as part of the query.
 */
export function protectQuery(argv: readonly string[]): readonly string[] {
  if (argv[2] !== "search") return argv;
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const isText = (argument: string, i: number): boolean =>
    /^--?[a-zA-Z"\xc0-\uffff]/.test(argument) &&
    !SEARCH_FLAG.test(argument) &&
    !/^--(db|queries|where|sort|facet)$/.test(argv[i - 1]);
  return argv.map((argument, i) => (i > 2 && i < end && isText(argument, i) ? ` ${argument}` : argument));
}

/**
 * Throws INVALID_OPTION if a query word looks like a flag and `isKnown` rejects it. Such a word is probably a
 * mistyped flag, unless it occurs in the indexed text.
 */
function refuseMistyped(words: readonly string[], isKnown: (flag: string) => boolean): void {
  const flag = words
    .map((word) => /^ (--[\w-]+|-[a-zA-Z])(?:=\S*)?$/.exec(word)?.[1])
    .find((one) => one && !isKnown(one));
  if (flag)
    throw invalidOption(
      `unknown option '${flag}'. See "latent search --help". To search for it as text, put -- before the query.`,
    );
}

async function printTrecRun(index: LatentIndex, path: string, flags: SearchFlags): Promise<void> {
  const queries = await readQueries(path);
  const { limit, offset = 0, mode = DEFAULT_MODE, where, typing, exact, minRelevance, strong } = flags;
  const runs = queries.map(({ id, text }) => {
    const corrections: Correction[] = [];
    const onCorrection = (correction: Correction): number => corrections.push(correction);
    const hits = index.rank(text, {
      limit,
      offset,
      mode,
      where,
      typing,
      exact,
      minRelevance,
      strong,
      onCorrection,
    });
    for (const note of interpretationNotes({ corrections })) notify(inline(`Query ${id}: ${note}`));
    return { id, hits, ...(corrections.length > 0 && { corrections }) };
  });
  const tag = `latent-${mode}`;
  print(flags, { runs }, () =>
    runs
      .flatMap(({ id, hits }) =>
        hits.map(
          (hit, i) =>
            `${escapeField(id)} Q0 ${escapeField(hit.id)} ${offset + i + 1} ${hit.score.toFixed(8)} ${tag}`,
        ),
      )
      .join("\n"),
  );
}

export function addSearch(program: Command): void {
  const command = addIndexCommand(program, "search [query...]", "Rank documents by meaning and by keyword", [
    "latent search cost of medical care",
    `latent search '"heart attack" -smoking' --where 'year>=1990' --explain`,
    "latent search refund --facet status --sort -year --offset 10",
    "latent search --typing health insur",
    "latent search --queries queries.jsonl -n 1000 > run.txt",
  ]);
  addPageFlags(command, "hits")
    .addOption(new Option("--mode <name>", `how to rank (default: ${DEFAULT_MODE})`).choices(MODES))
    .option("--typing", "take the last word as unfinished")
    .option("--exact", "correct no word")
    .option("--passages <n>", "the most hits from one document (default: 1)", positiveInteger)
    .option("--min-relevance <x>", "leave out the hits whose relevance, from 0 to 1, is lower", finiteNumber)
    .option("--strong", "leave out the weak hits")
    .option("--no-count", "with --json, leave the hits uncounted, which is faster in a large index")
    .option("--explain", "say why each hit matched")
    .addOption(
      new Option("--queries <file>", "answer a file of queries, as a TREC run").conflicts([
        "explain",
        "passages",
        "sort",
        "facet",
      ]),
    )
    .action(async (words: string[], flags: SearchFlags) => {
      const { queries } = flags;
      if (queries !== undefined) refuseMistyped(words, () => false);
      const hasQuery = words.length > 0;
      const hasQueryFile = queries !== undefined;
      if (hasQuery === hasQueryFile) {
        throw invalidOption("Give either a query, or a file of them with --queries.");
      }
      if (queries !== undefined) return withDocuments(flags, (index) => printTrecRun(index, queries, flags));
      const isPaged = (flags.offset ?? flags.sort ?? flags.facet) !== undefined;
      const count = isPaged || (flags.json === true && flags.count);
      const result = await withDocuments(flags, (index, options) =>
        index.search(words.join(" "), { ...pageOptions(index, options), count }),
      );
      refuseMistyped(words, (flag) => !result.unknownTerms.includes(flag.toLowerCase()));
      if (hasOnlyWeakHits(result.hits) && !result.total) notify(NO_STRONG_HIT);
      else if (result.hits.length + result.emptyFilters.length === 0 && !isPaged)
        notify("No documents match.");
      notifyQueryNotes(result);
      print(flags, result, () =>
        paragraphs(
          layOutSearch(result, flags.explain === true || flags.minRelevance !== undefined, flags.offset),
          isPaged ? layOutCounts(result, "strong hit") : "",
        ),
      );
    });
}

export function addList(program: Command): void {
  const command = addIndexCommand(program, "list", "List documents with no query, and count them", [
    "latent list --sort -modified",
    "latent list --where status=open --facet team -n 20 --offset 20",
  ]);
  addPageFlags(command, "documents").action(async (flags: PageFlags) => {
    const result = await withDocuments(flags, (index, options) => index.list(pageOptions(index, options)));
    print(flags, result, () => paragraphs(layOutList(result, flags), layOutCounts(result, "document")));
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
      const queries = await readQueries(flags.queries);
      const judgements = await readJudgements(flags.qrels);
      const evaluation = await withDocuments(flags, (index) => index.evaluate(queries, judgements));
      if (evaluation.missingDocuments > 0)
        notify(
          `The index lacks ${counted(evaluation.missingDocuments, "relevant document")}, counted as missed.`,
        );
      print(flags, evaluation, layOutEvaluation);
    });
}
