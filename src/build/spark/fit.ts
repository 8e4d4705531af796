// Coordinates a build on Spark, with the same functions that sync/refit.ts runs on one machine. This works
// because each step needs only a sample of the whole corpus, or a statistic that can be merged across
// partitions.
import { type BoilerplateReport, mergeSubtracted, reportOf } from "../../boilerplate/subtraction.js";
import { LatentError } from "../../errors.js";
import { gramSvd } from "../../linalg/svd/truncated.js";
import { mention } from "../../mentions.js";
import { defaultDimensions } from "../../model/settings.js";
import type { Space } from "../../model/space.js";
import type { Progress } from "../../progress.js";
import { type TermEntry, wordOf } from "../../terms/term.js";
import { detectLanguage, sampledRows, sampleOf } from "../../text/language.js";
import { analysisFor } from "../../text/stop-words.js";
import { warningsOn } from "../fit.js";
import { checkFit } from "../limits.js";
import { vocabularyOf } from "../vocabulary.js";
import type { Cluster, Dataset } from "./dataset.js";
import type { Job, SparkReport } from "./job.js";
import { findBoilerplate } from "./steps/boilerplate.js";
import { chooseTerms, count, type CountedItem, subtractedIn } from "./steps/counting.js";
import { analyseAll, type Corpus, fetchDocuments, sortById } from "./steps/order.js";
import { matrixOf, vectorsOf } from "./steps/products.js";
import { readRecords } from "./steps/records.js";

const READING_STEPS = 6;

export interface Fitted {
  readonly space: Space;
  /**
   * The document vectors, in batches. A batch is a JSON array of ids on one line, followed by their float32
   * vectors.
   */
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
    done++;
    onProgress({ phase: "reading", done, total: READING_STEPS });
    return result;
  };
  const { records, fields } = await readRecords(lines, job.inputs.join(", "), job.fields);
  const corpus = step(await sortById(records, cluster));
  const { rows } = corpus;
  const language = step(settings.language === "auto" ? await languageOf(corpus) : settings.language);
  const analysis = analysisFor(language, settings);
  const parts = corpus.documents.map(analyseAll, corpus.firstRows).keep("disk");
  const found = step(await findBoilerplate(parts, corpus, settings.boilerplate));
  const counted = parts.map(count, { analysis, settings, rows, found }).keep("disk");
  const boilerplate = step(await reportBoilerplate(counted, corpus));
  const { statistics, cappedTerms } = step(await chooseTerms(counted, corpus.partitions, settings));
  const { entries, weights } = vocabularyOf(statistics, rows, settings);
  const terms = Array.from(weights, (_, id) => {
    const entry = entries.at(id) as TermEntry;
    return { term: entry.term, borrowed: [wordOf(entry), entry.documentFrequency] as const };
  });
  if (terms.length === 0)
    throw new LatentError(
      "EMPTY_CORPUS",
      `There is no model to fit: no word is in ${settings.minFrequency} or more of the documents. ${mention("minFrequency")} sets that number.`,
    );

  const dimensions = Math.min(settings.dimensions ?? defaultDimensions(rows), rows, terms.length);
  checkFit({ passages: Infinity, terms: terms.length, entries: 0, dimensions });
  const columns = { terms: terms.map(({ term }) => term), weights, weighting: settings.weighting };
  const maxEntries = terms.reduce((sum, { borrowed: [, documentFrequency] }) => sum + documentFrequency, 0);
  const { operator, squaredNorm, effort } = step(
    await matrixOf(counted, columns, { rows, entries: maxEntries }, cluster),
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
    space: { settings, analysis, fit, terms, weights, termVectors, runs: found.runs },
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

async function languageOf(corpus: Corpus): Promise<string> {
  const samples = await fetchDocuments(
    corpus,
    sampledRows(corpus.rows).map((row) => row + 1),
  );
  return detectLanguage(samples.map((document) => sampleOf(document, [0, Infinity])));
}

async function reportBoilerplate(counted: Dataset<CountedItem>, corpus: Corpus): Promise<BoilerplateReport> {
  const subtracted = mergeSubtracted(await counted.map(subtractedIn, undefined).collect());
  const keys = [...subtracted.pieces.values()].flatMap(({ text }) =>
    typeof text === "string" ? [] : text.passage[0],
  );
  const texts = new Map((await fetchDocuments(corpus, keys)).map(({ key, text }) => [key, text]));
  return reportOf(subtracted, (key) => texts.get(key) as string);
}
