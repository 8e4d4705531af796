import { leadingTerms } from "../model/reader.js";
import type { DocumentStore, StoredDocument } from "../store/document-store.js";
import { type OrderedTerms, orderTerms } from "../terms/counts.js";
import { countSpellings, enterTerms, MemoryVocabulary, withdrawSpellings } from "../terms/vocabulary.js";
import type { Analysis } from "../text/analyser.js";
import { detectLanguage } from "../text/language.js";
import { passageText } from "../text/passages.js";
import { analyserFor } from "../text/stemmers.js";
import { analysisFor } from "../text/stop-words.js";
import type { Write } from "./context.js";
import { checkCorpus } from "./limits.js";
import { type RowBatch, RowOrder } from "./row-order.js";

const SAMPLES = 200;
const SAMPLE_LENGTH = 3000;

/** The counts of all documents, in an order that depends on the documents alone. */
export interface Counted extends OrderedTerms {
  readonly analysis: Analysis;
  /** Each row's document, and its start and end in that document's text. */
  readonly owners: Uint32Array;
  readonly spans: Uint32Array;
}

type Texts = Pick<Write, "before" | "documents" | "changes" | "settings" | "expected">;

/**
 * The first step of a fit. It joins the stored counts with those of the new text, which it uses up. If the language or
 * the stop words have changed, the stored text is counted again.
 */
export async function countAll({ before, documents, changes, settings, expected }: Texts): Promise<Counted> {
  const { arrived, departed } = changes;
  const keys = documents.keysInOrder();
  if (before) {
    const { liveRows, termIds, entries } = before.state;
    const words = Math.max(termIds, arrived.tally.distinct);
    checkCorpus({ passages: liveRows + arrived.rows, words, entries: entries + arrived.entries });
  }
  let stored: RowBatch | undefined = before && {
    counts: before.allCounts(),
    owners: before.owners,
    spans: new Uint32Array(before.store.spans.all()),
  };
  let order = new RowOrder(stored ? [stored, ...arrived.batches] : arrived.batches, keys);

  const language =
    settings.language === "auto" ? await detectLanguage(sample(documents, order)) : settings.language;
  const analysis =
    !before && language === expected.language ? expected : analysisFor(language, settings.stopWords);
  const asExpected = JSON.stringify(analysis) === JSON.stringify(expected);
  if (before && !asExpected) {
    for (const key of keys) if (key < before.state.nextKey) arrived.add(key, documents.get(key));
    await arrived.finish();
    stored = undefined;
    order = new RowOrder(arrived.batches, keys);
  }
  arrived.batches = [];

  const analyser = analyserFor(analysis);
  if (!asExpected) arrived.tally.analyseAgain((word) => analyser.term(word));
  const vocabulary = new MemoryVocabulary(stored && before ? leadingTerms(before) : []);
  const termOfWord = enterTerms(vocabulary, arrived.tally);
  if (stored) withdrawSpellings(vocabulary, departed.tally, analyser);
  countSpellings(vocabulary, arrived.tally, termOfWord, analyser, 1);
  arrived.tally.release();
  const counts = order.gather(vocabulary.entries.length, termOfWord, stored);
  const ordered = orderTerms(counts, vocabulary.entries, { ...settings, language });
  return { ...ordered, analysis, owners: order.owners, spans: order.spans };
}

/** The starts of passages spread evenly over the corpus. */
function sample(documents: DocumentStore, { owners, spans }: RowOrder): string[] {
  const count = Math.min(SAMPLES, owners.length);
  let document: StoredDocument | undefined;
  return Array.from({ length: count }, (_, i) => {
    const row = Math.floor((i * owners.length) / count);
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
