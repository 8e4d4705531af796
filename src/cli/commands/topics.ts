import { type Command, Option } from "commander";
import type { ClassifyOptions } from "../../export/predictions.js";
import type { Classification } from "../../predict/classify.js";
import { percent } from "../../tables/reports/format.js";
import { DEFAULT_TOPIC_DOCUMENTS, DEFAULT_TOPIC_TERMS, type TopicOptions } from "../../topics/types.js";
import {
  addIndexCommand,
  countOption,
  type IndexFlags,
  threadsOption,
  whereOption,
  withDocuments,
  withIndex,
} from "../index-flags.js";
import { layOutComparison, layOutTopics } from "../layout/topics.js";
import { positiveInteger } from "../options.js";
import { counted, inline, notify, paint, print } from "../output.js";
import { withProgress } from "../progress.js";

const wholeNumbers = (text: string): number[] => text.split(",").map((part) => positiveInteger(part.trim()));

export function addTopics(program: Command): void {
  addIndexCommand(program, "topics", "List the corpus's topics", [
    "latent topics",
    "latent topics -n 8 --by year --stability",
    "latent topics --compare 5,10,20",
    "latent topics --topic 3",
  ])
    .addOption(countOption())
    .option("--terms <n>", `terms for each topic (default: ${DEFAULT_TOPIC_TERMS})`, positiveInteger)
    .option(
      "--documents <n>",
      `typical documents for each topic (default: ${DEFAULT_TOPIC_DOCUMENTS})`,
      positiveInteger,
    )
    .option("--topic <n>", "list the documents of one topic", positiveInteger)
    .option("--assign", "label each document with its strongest topic")
    .option("--by <field>", "show how the topics spread over a metadata field")
    .addOption(whereOption())
    .option("--stability", "say how well each topic returns in random halves of the documents")
    .addOption(
      new Option("--compare <counts>", "compare numbers of topics, such as 5,10,20")
        .argParser(wholeNumbers)
        .conflicts(["count", "terms", "documents", "topic", "assign", "by", "raw"]),
    )
    .option("--raw", "show the singular vectors themselves")
    .addOption(threadsOption())
    .action(({ compare, ...flags }: IndexFlags & TopicOptions & { compare?: number[] }) =>
      (flags.raw ? withIndex : withDocuments)(flags, async (index, options) => {
        const { where, threads } = options;
        if (compare)
          return print(
            flags,
            await withProgress((onProgress) => index.compareTopics(compare, { where, threads, onProgress })),
            layOutComparison,
          );
        const result = await withProgress((onProgress) => index.topics({ ...options, onProgress }));
        print(flags, result, layOutTopics);
        if (result.topics.length + result.warnings.length === 0 && !index.isModel())
          notify("There are no topics: the documents share too few words.");
      }),
    );
}

function layOutClassification(
  { predictions, accuracy, baseline, folds, classes }: Classification,
  out: string | undefined,
): string {
  const width = Math.max(5, ...classes.map(({ label }) => inline(label).length));
  const line = (label: string, ...cells: string[]): string =>
    inline(label).padEnd(width) + cells.map((cell) => cell.padStart(11)).join("");
  const labelled = classes.map(({ label, documents, recall }) =>
    line(
      label,
      String(documents),
      percent(recall),
      String(predictions.filter((one) => one.label === label).length),
    ),
  );
  const summary = [
    `Accuracy ${percent(accuracy)} in ${folds}-fold cross-validation, against ${percent(baseline)} for the commonest class.`,
    paint("bold", line("Class", "Labelled", "Recall", "Predicted")),
    ...labelled,
  ];
  const listed =
    out === undefined
      ? predictions.map(
          ({ id, label, confidence, excerpt }) =>
            `${confidence.toFixed(2)}  ${line(label)}  ${inline(id)}  ${paint("dim", inline(excerpt).slice(0, 60).toWellFormed())}`,
        )
      : [inline(`Wrote ${counted(predictions.length, "prediction")}: ${out}`)];
  return [listed, summary]
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

export function addClassify(program: Command): void {
  addIndexCommand(
    program,
    "classify <field>",
    "Label the documents that lack a field, from those that have it",
    ["latent classify theme --out themes.csv"],
  )
    .option("--out <file>", "write the predictions to a .csv file")
    .addOption(threadsOption())
    .action(async (field: string, flags: IndexFlags & ClassifyOptions) => {
      const result = await withDocuments(flags, (index, options) =>
        withProgress((onProgress) => index.classify(field, { ...options, onProgress })),
      );
      print(flags, result, () => layOutClassification(result, flags.out));
    });
}
