import { basename } from "node:path";
import { type Command, Option } from "commander";
import type { FactorFileOptions, FactorResult } from "../../tables/index.js";
import { addCommand } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";
import { addModelOptions, countOrRule, type Flags } from "../table-flags.js";

export function register(program: Command): void {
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
      ).choices(["minres", "ml", "pa"]),
    )
    .addOption(
      new Option("--rotate <name>", "the rotation (default: oblimin)").choices([
        "oblimin",
        "varimax",
        "promax",
        "none",
      ]),
    );
  addModelOptions(command).action(run);
}

async function run(
  file: string,
  { k, report, json, ...flags }: Flags<FactorFileOptions, FactorFileOptions["factors"]>,
): Promise<void> {
  const { factorAnalysisFile } = await import("../../tables/index.js");
  const { layOutFactors } = await import("../layout/factors.js");
  const render = async (result: FactorResult): Promise<string> =>
    (await import("../../tables/reports/factor-report.js")).factorReport(result, basename(file));
  const options = {
    ...flags,
    factors: k,
    report: report === undefined ? undefined : { path: report, render },
  };
  const result = await withProgress((onProgress) => factorAnalysisFile(file, { ...options, onProgress }));
  result.warnings.forEach(notify);
  print({ json }, result, () => layOutFactors(result, flags.model !== undefined));
}
