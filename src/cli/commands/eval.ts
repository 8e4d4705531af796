import type { Command } from "commander";
import type { Evaluation } from "../../search/evaluate.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { counted, notify, paint, print } from "../output.js";

function layOut(evaluation: Evaluation): string {
  const line = (name: string, cells: string[]): string =>
    name.padEnd(9) + cells.map((cell) => cell.padStart(12)).join("");
  const rows = (["hybrid", "semantic", "keyword"] as const).map((mode) => {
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

export function register(program: Command): void {
  addIndexCommand(program, "eval", "Score the three search modes on judged queries", [
    "latent eval --queries queries.jsonl --qrels qrels.tsv",
  ])
    .requiredOption("--queries <file>", "the queries, in BEIR's or TREC's layout")
    .requiredOption("--qrels <file>", "the relevance judgements")
    .action(async (flags: IndexFlags & { queries: string; qrels: string }) => {
      const { readJudgements, readQueries } = await import("../../sources/inputs.js");
      const [queries, judgements] = [await readQueries(flags.queries), await readJudgements(flags.qrels)];
      const evaluation = await withIndex(flags, (index) => index.evaluate(queries, judgements));
      if (evaluation.missingDocuments > 0)
        notify(
          `The index lacks ${counted(evaluation.missingDocuments, "relevant document")}, counted as missed.`,
        );
      print(flags, evaluation, layOut);
    });
}
