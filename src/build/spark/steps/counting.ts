// Counts each partition's words by themselves, under its own numbers for the terms.
import { markRuns, neededSupport } from "../../../boilerplate/detection.js";
import { Boilerplate, type BoilerplateReport, segmentReader } from "../../../boilerplate/subtraction.js";
import { slabsOf } from "../../../linalg/matrix/csr.js";
import type { Settings } from "../../../model/settings.js";
import { type Counts, frequencies } from "../../../terms/counts.js";
import type { TermEntry } from "../../../terms/term.js";
import { enterTerms, MemoryVocabulary } from "../../../terms/vocabulary.js";
import { type TermSums, termSums } from "../../../terms/weighting.js";
import type { Analysis } from "../../../text/analyser.js";
import { detectLanguage, SAMPLE_LENGTH, sampledRows } from "../../../text/language.js";
import { analyserFor } from "../../../text/natural.js";
import { passageText } from "../../../text/passages.js";
import { analysisFor } from "../../../text/stop-words.js";
import { createCounter } from "../../tasks.js";
import type { Dataset } from "../dataset.js";
import type { Corpus, Document } from "./order.js";
import type { Runs, Used } from "./repeats.js";
import { staged } from "./staged.js";

/** The most entries in an item, unless one row has more. */
export const SLAB_ENTRIES = 2 ** 20;

/** A partition's terms. Their columns are described, so that choosing the model's needs no look at the rows. */
export interface LocalTerms extends TermSums {
  readonly terms: string[];
  /** For each term, the spellings and their counts in JSON. One string is far quicker to pass on than many arrays. */
  readonly spellings: string;
  readonly frequencies: Uint32Array;
  /** The entry at which the partition first has the term. */
  readonly firstUses: Uint32Array;
  readonly boilerplate: BoilerplateReport | undefined;
}

export interface Slab {
  readonly ids: string[];
  readonly counts: Counts;
}

/** A partition's terms come first, and then its rows. */
export type Counted = LocalTerms | Slab;

function* sampleTexts(
  batches: Iterable<Document[]>,
  corpus: Omit<Corpus, "documents">,
  partition: number,
): Generator<string> {
  const wanted = new Set(sampledRows(corpus.rows));
  let row = corpus.firstRows[partition];
  for (const batch of batches)
    for (const { title, text } of batch)
      if (wanted.has(row++)) yield passageText(title, text, [0, SAMPLE_LENGTH], true);
}

interface Counting {
  readonly analysis: Analysis;
  readonly suffixes: readonly string[];
}

async function* count(
  items: Iterable<Document[] | Used>,
  { analysis, suffixes, runs, needed }: Counting & { runs: Set<number> | undefined; needed: number },
): AsyncGenerator<Counted> {
  const all = [...items];
  const used = runs && (all.pop() as Used);
  const [documents, analyser, vocabulary] = [
    (all as Document[][]).flat(),
    analyserFor(analysis),
    new MemoryVocabulary(),
  ];
  const { order, tally } = await staged(documents, suffixes, createCounter(analysis));
  let boilerplate: Boilerplate | undefined;
  if (runs && used) {
    const marks = markRuns(used, runs, (segment) => used.uses[segment] >= needed);
    const textsOf = segmentReader(order, { get: (key) => ({ key, ...documents[key] }) }, suffixes);
    boilerplate = new Boilerplate(used, order.segments().shaped, { runs, marks }, textsOf);
  }
  const termsOf = enterTerms(vocabulary, tally, analyser);
  const counts = order.gather(vocabulary.entries.length, termsOf);
  order.release();
  boilerplate?.subtractFrom(counts, analyser, termsOf.idOf);
  yield { ...described(counts, vocabulary.entries), boilerplate: boilerplate?.report };

  let done = 0;
  for (const { rows, rowStarts } of counts.rows > 0 ? slabsOf(counts, SLAB_ENTRIES) : []) {
    const [from, to] = [rowStarts[0], rowStarts[rows]];
    const own = {
      columnIndices: counts.columnIndices.subarray(from, to),
      values: counts.values.subarray(from, to),
    };
    yield {
      ids: documents.slice(done, (done += rows)).map(({ id }) => id),
      counts: { ...counts, ...own, rows, rowStarts: rowStarts.map((start) => start - from) },
    };
  }
}

function described(counts: Counts, entries: readonly TermEntry[]): Omit<LocalTerms, "boilerplate"> {
  const firstUses = new Uint32Array(entries.length);
  for (let at = counts.columnIndices.length - 1; at >= 0; at--) firstUses[counts.columnIndices[at]] = at;
  return {
    terms: entries.map(({ term }) => term),
    spellings: JSON.stringify(entries.map(({ spellings }) => spellings)),
    frequencies: frequencies(counts),
    firstUses,
    ...termSums(counts),
  };
}

function* boilerplateIn(items: Iterable<Counted>): Generator<BoilerplateReport> {
  for (const item of items) if ("terms" in item && item.boilerplate) yield item.boilerplate;
}

export const COUNTING_TASKS = [sampleTexts, count, boilerplateIn];

export async function analysisOf({ documents, ...sizes }: Corpus, settings: Settings): Promise<Analysis> {
  const { language } = settings;
  const found =
    language === "auto" ? await detectLanguage(await documents.map(sampleTexts, sizes).collect()) : language;
  return analysisFor(found, settings);
}

/** The report's examples are those of the partition that has most boilerplate. */
export async function countWords(
  { documents, rows }: Corpus,
  counting: Counting,
  repeats: Runs | undefined,
): Promise<{ counted: Dataset<Counted>; boilerplate: BoilerplateReport }> {
  const items: Dataset<Document[] | Used> = repeats ? documents.beside(repeats.used) : documents;
  const counted = items
    .map(count, { ...counting, runs: repeats?.runs, needed: neededSupport(rows) })
    .keep("disk");
  const reports = (await counted.map(boilerplateIn, undefined).collect()).sort(
    (a, b) => b.documents - a.documents,
  );
  const holders = reports.reduce((sum, report) => sum + report.documents, 0);
  return { counted, boilerplate: { documents: holders, examples: reports[0]?.examples ?? [] } };
}
