import type { Command } from "commander";
import type { SvdFileOptions } from "../../tables/index.js";
import { addCommand, finiteNumber, positiveInteger } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";
import { addInputOptions, type Flags } from "../table-flags.js";

export function register(program: Command): void {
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
      "the largest relative residual (default: 1e-3 for Matrix Market, else 1e-10)",
      finiteNumber,
    )
    .option("--out <folder>", "write u.npy (rows × k), s.npy and vt.npy (k × columns)")
    .option("--scores <file.csv>", "write the reduced data A·V")
    .option("--reconstruct <out>", "write the rank-k approximation: .csv, .npy, .mtx, or a folder of images");
  addInputOptions(command).action(run);
}

async function run(
  file: string,
  { k, tol, json, ...flags }: Flags<SvdFileOptions, number> & { readonly tol?: number },
): Promise<void> {
  const { svdFile } = await import("../../tables/index.js");
  const { layOutSvd } = await import("../layout/svd.js");
  const result = await withProgress((onProgress) =>
    svdFile(file, { ...flags, dimensions: k, tolerance: tol, onProgress }),
  );
  result.warnings.forEach(notify);
  print({ json }, result, layOutSvd);
}
