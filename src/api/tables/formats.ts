import { extname } from "node:path";
import { LatentError } from "../../errors.js";

/** The extensions that each output may have, the default first. */
const FORMATS = {
  scores: [".csv"],
  reconstruct: [".csv", ".npy", ".mtx"],
  save: [".json"],
  report: [".html", ".htm"],
} as const;

/** Extensions by which other programs choose how to open a file. */
const KNOWN =
  /^\.(csv|tsv|npy|npz|mtx|jsonl?|html?|xls[xm]?|ods|docx?|pdf|png|jpe?g|svg|gz|zip|parquet|rds|sav)$/;

/** Refuses an output whose name promises a format that it would not have. */
export function checkFormats(paths: { readonly [Name in keyof typeof FORMATS]?: string }): void {
  for (const name of Object.keys(FORMATS) as (keyof typeof FORMATS)[]) {
    const path = paths[name] ?? "";
    const allowed: readonly string[] = FORMATS[name];
    const extension = extname(path).toLowerCase();
    if (path !== "-" && (allowed.includes(extension) || !KNOWN.test(extension))) continue;
    throw new LatentError(
      "INVALID_OPTION",
      `--${name} cannot write ${path === "-" ? "to standard output" : `a ${extension} file`}. Name a file that ends in ${allowed.join(" or ")}.`,
    );
  }
}
