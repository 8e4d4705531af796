import { basename } from "node:path";
import type { Command } from "commander";
import type { PcaFileOptions, PcaResult } from "../../tables/index.js";
import { addCommand } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";
import { addModelOptions, countOrRule, type Flags } from "../table-flags.js";

export function register(program: Command): void {
  const command = addCommand(
    program,
    "pca <file>",
    "Principal components of a table, a matrix or a folder of images",
    [
      "latent pca corpora/tables/USArrests.csv --report arrests.html",
      "latent pca corpora/tables/iris.csv -k 2 --classify Species --scores scores.csv",
      "latent pca faces/ -k 40 --reconstruct eigenfaces/ --save faces.json",
    ],
  )
    .option(
      "-k <n|p%|rule>",
      "components to keep: a number, a share, kaiser, elbow or parallel (default: 90%)",
      countOrRule,
    )
    .option("--scale", "give every variable unit variance (default for tables)")
    .option("--no-scale", "keep the variables' own units (default for images)")
    .option("--whiten", "give the scores unit variance")
    .option("--robust", "find outliers robustly, and leave them out of the fit")
    .option("--classify [column]", "cross-validate predicting this column, or an image's subfolder")
    .option("--discriminant", "add Fisher's discriminant axes for those classes")
    .option(
      "--reconstruct <out>",
      "write the data as k components rebuild it: .csv, .npy, .mtx, or a folder of images",
    );
  addModelOptions(command).action(run);
}

async function run(
  file: string,
  { k, report, json, ...flags }: Flags<PcaFileOptions, PcaFileOptions["dimensions"]>,
): Promise<void> {
  const { pcaFile } = await import("../../tables/index.js");
  const { layOutPca } = await import("../layout/pca.js");
  const render = async (result: PcaResult): Promise<string> =>
    (await import("../../tables/reports/pca-report.js")).pcaReport(result, basename(file));
  const options = {
    ...flags,
    dimensions: k,
    report: report === undefined ? undefined : { path: report, render },
  };
  const result = await withProgress((onProgress) => pcaFile(file, { ...options, onProgress }));
  result.warnings.forEach(notify);
  print({ json }, result, () => layOutPca(result, flags.model !== undefined));
}
