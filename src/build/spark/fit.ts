// The fit of indexing/refit.ts, with the corpus spread over a cluster. Each step comes to the same result as it does
// there, by the same code: what it needs to know of the whole corpus is a sum over the partitions, or a sample.
import { LatentError } from "../../errors.js";
import { gramSvd } from "../../linalg/svd/truncated.js";
import { mention } from "../../mentions.js";
import { defaultDimensions } from "../../model/settings.js";
import type { Space } from "../../model/space.js";
import type { Progress } from "../../progress.js";
import { checkFit } from "../limits.js";
import { warningsOn } from "../refit.js";
import type { Cluster, Dataset } from "./dataset.js";
import type { Job, SparkReport } from "./job.js";
import { analysisOf, countWords } from "./steps/counting.js";
import { inOrder } from "./steps/order.js";
import { matrixOf, vectorsOf } from "./steps/products.js";
import { readRecords } from "./steps/records.js";
import { findRuns } from "./steps/repeats.js";
import { titleSuffixes } from "./steps/suffixes.js";
import { chooseTerms } from "./steps/vocabulary.js";

const READING_STEPS = 7;

export interface Fitted {
  readonly space: Space;
  /** Each item is a line of ids in JSON, and then their vectors. */
  readonly vectors: Dataset<Buffer>;
  readonly report: Omit<SparkReport, "files">;
}

export async function fitDistributed(
  cluster: Cluster,
  lines: Dataset<Buffer>,
  job: Pick<Job, "inputs" | "fields" | "settings" | "threads">,
  onProgress: (progress: Progress) => void,
): Promise<Fitted> {
  const { settings, threads } = job;
  let done = 0;
  const step = <Result>(result: Result): Result => {
    onProgress({ phase: "reading", done: ++done, total: READING_STEPS });
    return result;
  };
  const { records, fields } = await readRecords(lines, job.inputs.join(", "), job.fields);
  const suffixes = step(await titleSuffixes(records));
  const corpus = step(await inOrder(records, cluster));
  const analysis = step(await analysisOf(corpus, settings));
  const repeats = step(settings.boilerplate === "keep" ? undefined : await findRuns(corpus, suffixes));
  const { counted, boilerplate } = step(await countWords(corpus, { analysis, suffixes }, repeats));
  const { terms, weights, cappedTerms } = step(await chooseTerms(corpus, counted, analysis, settings));
  const { rows } = corpus;
  if (terms.length === 0)
    throw new LatentError(
      "EMPTY_CORPUS",
      `There is no model to fit: no word is in ${settings.minFrequency} or more of the documents. ${mention("minFrequency")} sets that number.`,
    );

  const dimensions = Math.min(settings.dimensions ?? defaultDimensions(rows), rows, terms.length);
  checkFit({ passages: Infinity, terms: terms.length, entries: 0, dimensions });
  const columns = { terms: terms.map(({ term }) => term), weights, weighting: settings.weighting };
  const most = terms.reduce((sum, { lent: [, frequency] }) => sum + frequency, 0);
  const { operator, squaredNorm, effort } = step(
    await matrixOf(counted, columns, { rows, entries: most }, cluster),
  );
  const start = performance.now();
  const { tolerance, seed } = settings;
  const { singularValues, v, convergence } = await gramSvd(operator, {
    dimensions,
    tolerance,
    seed,
    threads,
    onProgress,
  });
  const solveSeconds = (performance.now() - start) / 1000;

  const termVectors = v.values instanceof Float32Array ? v.values : Float32Array.from(v.values);
  const fit = { rows, cappedTerms, singularValues, squaredNorm, convergence };
  return {
    space: { settings, analysis, fit, terms, weights, termVectors, runs: repeats?.runs ?? new Set() },
    vectors: vectorsOf(counted, columns, termVectors),
    report: {
      ...{
        documents: rows,
        terms: terms.length,
        entries: operator.entries,
        dimensions: singularValues.length,
      },
      ...{ singularValues, convergence, language: analysis.language, fields, ...effort, solveSeconds },
      ...(boilerplate.documents > 0 && { boilerplate }),
      warnings: [...warningsOn({ ...fit, terms: terms.length }, settings)],
    },
  };
}
