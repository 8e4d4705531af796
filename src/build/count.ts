import { type BoilerplateReport, findBoilerplate } from "../boilerplate/subtraction.js";
import { siteSuffixes } from "../boilerplate/title-suffixes.js";
import type { Space } from "../model/space.js";
import type { DocumentStore, StoredDocument } from "../store/document-store.js";
import { reportReading, type Write } from "../sync/context.js";
import { type OrderedTerms, orderTerms, rolesOf } from "../terms/counts.js";
import { enterTerms, MemoryVocabulary } from "../terms/vocabulary.js";
import type { Analysis } from "../text/analyser.js";
import { detectLanguage, SAMPLE_LENGTH, sampledRows } from "../text/language.js";
import { analyserFor } from "../text/natural.js";
import { passageText } from "../text/passages.js";
import { analysisFor } from "../text/stop-words.js";
import { foreignFunctionWords } from "./foreign-words.js";
import { RowOrder } from "./row-order.js";

/** Documents between two turns of the event loop. */
const BETWEEN_TURNS = 256;

/** The counts of all documents, in an order that depends on the documents alone. */
export interface Counted extends OrderedTerms {
  readonly analysis: Analysis;
  readonly titleSuffixes: readonly string[];
  /** The keys of the runs that are boilerplate, and what people are told of them. */
  readonly runs: ReadonlySet<number>;
  readonly boilerplate: BoilerplateReport | undefined;
  /** Each row's document, and its start and end in that document's text. */
  readonly owners: Uint32Array;
  readonly spans: Uint32Array;
}

/** The first step of a fit. It counts the stored text beside the new, whose counts it uses up. A `space` settles the analysis. */
export async function countAll(write: Write, space?: Space): Promise<Counted> {
  const { before, documents, changes, settings, expected } = write;
  const { arrived } = changes;
  const titleSuffixes = siteSuffixes(documents);
  // The new text was counted with the suffixes that were known.
  const isCounted = JSON.stringify(titleSuffixes) === JSON.stringify(before?.state.titleSuffixes ?? []);
  if (!isCounted) arrived.restart(titleSuffixes);
  let done = 0;
  for (const document of documents.all(isCounted ? (before?.state.nextKey ?? 0) : Infinity)) {
    arrived.add(document.key, document);
    if (++done % BETWEEN_TURNS === 0) await reportReading(write, done);
  }
  await arrived.finish();
  const order = new RowOrder(arrived.batches, documents.keysInOrder());
  arrived.batches = [];
  const search = findBoilerplate(write, order, {
    known: space?.runs ?? new Set(),
    passages: order.owners.length,
    titleSuffixes,
  });
  // It is awaited below; until then a failure must not count as unhandled.
  search.catch(() => undefined);

  const analysis = space?.analysis ?? (await analysisOf(write, order));
  const { language } = analysis;
  const analyser = analyserFor(analysis);
  if (JSON.stringify(analysis) !== JSON.stringify(expected)) arrived.tally.analyseAgain(analyser);
  const vocabulary = new MemoryVocabulary();
  const termsOf = enterTerms(vocabulary, arrived.tally, analyser);
  const counts = order.gather(vocabulary.entries.length, termsOf);
  order.release();
  const boilerplate = await search;
  boilerplate?.subtractFrom(counts, analyser, termsOf.idOf);
  arrived.tally.release();
  const roles = rolesOf(vocabulary.entries);
  const barred = foreignFunctionWords(counts, vocabulary.entries, roles, language);
  const ordered = orderTerms(counts, vocabulary.entries, { ...settings, language, roles, barred });
  const { owners, spans } = order;
  return {
    ...ordered,
    analysis,
    titleSuffixes,
    owners,
    spans,
    runs: boilerplate?.runs ?? new Set(),
    boilerplate: boilerplate?.report,
  };
}

async function analysisOf(
  { before, documents, settings, expected }: Write,
  order: RowOrder,
): Promise<Analysis> {
  const language =
    settings.language === "auto" ? await detectLanguage(sample(documents, order)) : settings.language;
  return !before && language === expected.language ? expected : analysisFor(language, settings);
}

/** The starts of passages spread evenly over the corpus. */
function sample(documents: DocumentStore, { owners, spans }: RowOrder): string[] {
  let document: StoredDocument | undefined;
  return sampledRows(owners.length).map((row) => {
    if (document?.key !== owners[row]) document = documents.get(owners[row]);
    const start = spans[2 * row];
    return passageText(
      document.title,
      document.text,
      [start, Math.min(spans[2 * row + 1], start + SAMPLE_LENGTH)],
      start === 0,
    );
  });
}
