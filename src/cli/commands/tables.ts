import { type Command, Option } from "commander";
import { DEFAULT_TOLERANCE } from "../../linalg/svd/options.js";
import type { FactorFileOptions, PcaFileOptions } from "../../tables/files.js";
import { DEFAULT_RULE, METHODS, ROTATIONS, TABLE_TOLERANCE } from "../../tables/options.js";
import type { SvdFileOptions } from "../../tables/svd-file.js";
import { addCommand, finiteNumber, positiveInteger } from "../options.js";
import { print } from "../output.js";
import { withProgress } from "../progress.js";
import { addInputOptions, addModelOptions, countOrRule, type Flags } from "../table-flags.js";

export function addSvd(program: Command): void {
  const command = addCommand(
    program,
    "svd <file>",
    "The uncentred truncated SVD of a Matrix Market file or a table",
    [
      "latent svd matrix.mtx -k 100 --out factors/",
      "latent svd corpora/tables/USArrests.csv -k 2 --scores reduced.csv --reconstruct rank2.csv",
    ],
  )
    .requiredOption("-k <n>", "the number of singular values", positiveInteger)
    .option(
      "--tol <x>",
      `the largest relative residual (default: ${DEFAULT_TOLERANCE.toExponential()} for Matrix Market, else ${TABLE_TOLERANCE})`,
      finiteNumber,
    )
    .option("--out <folder>", "write u.npy (rows × k), s.npy and vt.npy (k × columns)")
    .option("--scores <file.csv>", "write the reduced data A·V")
    .option("--reconstruct <out>", "write the rank-k approximation: .csv, .npy, .mtx, or a folder of images");
  addInputOptions(command).action(runSvd);
}

async function runSvd(
  file: string,
  { k, tol, json, ...flags }: Flags<SvdFileOptions, number> & { readonly tol?: number },
): Promise<void> {
  const { svdFile } = await import("../../tables.js");
  const { layOutSvd } = await import("../layout/svd.js");
  const result = await withProgress((onProgress) =>
    svdFile(file, { ...flags, dimensions: k, tolerance: tol, onProgress }),
  );
  print({ json }, result, layOutSvd);
}

export function addPca(program: Command): void {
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
      `components to keep: a number, a share, kaiser, elbow or parallel (default: ${DEFAULT_RULE}, or parallel to rotate)`,
      countOrRule,
    )
    .option("--scale", "give every variable unit variance (default for tables)")
    .option("--no-scale", "keep the variables' own units (default for images)")
    .option("--whiten", "give the scores unit variance")
    .addOption(new Option("--rotate <name>", "rotate the kept components (default: none)").choices(ROTATIONS))
    .option("--eigenvectors", "also print the unit vectors of the components")
    .option("--robust", "find outliers robustly, and leave them out of the fit")
    .option("--classify [column]", "cross-validate predicting this column, or an image's subfolder")
    .option("--discriminant", "add Fisher's discriminant axes for those classes")
    .option(
      "--reconstruct <out>",
      "write the data as k components rebuild it: .csv, .npy, .mtx, or a folder of images",
    );
  addModelOptions(command).action(runPca);
}

async function runPca(
  file: string,
  {
    k,
    json,
    eigenvectors = false,
    ...flags
  }: Flags<PcaFileOptions, PcaFileOptions["dimensions"]> & { readonly eigenvectors?: boolean },
): Promise<void> {
  const { pcaFile } = await import("../../tables.js");
  const { layOutPca } = await import("../layout/pca.js");
  const result = await withProgress((onProgress) => pcaFile(file, { ...flags, dimensions: k, onProgress }));
  print({ json }, result, () => layOutPca(result, flags.model !== undefined, eigenvectors));
}

export function addFa(program: Command): void {
  const command = addCommand(
    program,
    "fa <file>",
    "Exploratory factor analysis of a table or a correlation matrix",
    [
      "latent fa corpora/tables/decathlon.csv -k 2 --exclude Rank,Points --report events.html",
      "latent fa corpora/tables/ability.cov.csv --matrix --observations 112 -k 2 --method ml --rotate promax",
    ],
  )
    .option("-k <n|parallel>", "the number of factors (default: parallel analysis)", countOrRule)
    .addOption(
      new Option(
        "--method <name>",
        "minimum residual (default), maximum likelihood or principal axis",
      ).choices(METHODS),
    )
    .addOption(new Option("--rotate <name>", `the rotation (default: ${ROTATIONS[0]})`).choices(ROTATIONS));
  addModelOptions(command).action(runFa);
}

async function runFa(
  file: string,
  { k, json, ...flags }: Flags<FactorFileOptions, FactorFileOptions["factors"]>,
): Promise<void> {
  const { factorAnalysisFile } = await import("../../tables.js");
  const { layOutFactors } = await import("../layout/factors.js");
  const result = await withProgress((onProgress) =>
    factorAnalysisFile(file, { ...flags, factors: k, onProgress }),
  );
  print({ json }, result, () => layOutFactors(result, flags.model !== undefined));
}
