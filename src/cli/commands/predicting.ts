import type { Command } from "commander";
import type { ClassifyOptions, ScoreOptions } from "../../export/predictions.js";
import type { Classification } from "../../predict/classify.js";
import type { Scoring } from "../../predict/score.js";
import { percent, significant } from "../../tables/reports/format.js";
import {
  addIndexCommand,
  type IndexFlags,
  threadsOption,
  whereOption,
  withDocuments,
} from "../index-flags.js";
import { counted, inline, paint, print } from "../output.js";
import { withProgress } from "../progress.js";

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

function layOutScoring(
  { predictions, rmse, baseline, folds, examples }: Scoring,
  out: string | undefined,
): string {
  const listed =
    out === undefined
      ? predictions.map(
          ({ id, value, guess }) =>
            `${significant(value).padStart(9)}  ${inline(id)}${guess ? paint("dim", "  (a guess)") : ""}`,
        )
      : [inline(`Wrote ${counted(predictions.length, "prediction")}: ${out}`)];
  const summary = `Root mean squared error ${significant(rmse, 3)} in ${folds}-fold cross-validation on ${counted(examples, "document")}, against ${significant(baseline, 3)} for the mean.`;
  return [listed.join("\n"), summary].filter(Boolean).join("\n\n");
}

export function addScore(program: Command): void {
  addIndexCommand(
    program,
    "score <field>",
    "Predict a number for the documents that lack it, from those that have it",
    ["latent score grade --out grades.csv", "latent score grade --where question=3"],
  )
    .addOption(whereOption())
    .option("--out <file>", "write the predictions to a .csv file")
    .addOption(threadsOption())
    .action(async (field: string, flags: IndexFlags & ScoreOptions) => {
      const result = await withDocuments(flags, (index, options) =>
        withProgress((onProgress) => index.score(field, { ...options, onProgress })),
      );
      print(flags, result, () => layOutScoring(result, flags.out));
    });
}
