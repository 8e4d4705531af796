import type { StoredDocument } from "../store/document-store.js";
import { extentOf, MatrixStore } from "../store/matrix-store.js";
import { type OrderedTerms, orderTerms } from "../terms/counts.js";
import { countSpellings, enterTerms, MemoryVocabulary, withdrawSpellings } from "../terms/vocabulary.js";
import { Analyser, type Analysis } from "../text/analyser.js";
import { detectLanguage } from "../text/language.js";
import { passageText } from "../text/passages.js";
import { analysisFor } from "../text/stop-words.js";
import type { Write } from "./context.js";
import { checkCorpus } from "./limits.js";
import { type RowBatch, RowOrder } from "./row-order.js";

const SAMPLES = 200;
const SAMPLE_LENGTH = 3000;

/** The whole corpus, counted, in an order that depends on its documents alone. */
export interface CountedCorpus extends OrderedTerms {
  readonly analysis: Analysis;
  readonly owners: Uint32Array;
  readonly spans: Uint32Array;
  /** Completes the entries. The solver need not wait for that. */
  readonly spell: () => void;
}

/** Joins the stored counts with the staged ones. If words now make other terms, the stored text is counted again. */
export async function countCorpus(write: Write): Promise<CountedCorpus> {
  const { before, blocks, documents, settings } = write;
  const { arrived, departed } = write.changes;
  const keys = documents.keysInOrder();
  const store = before && new MatrixStore(blocks, extentOf(before));
  if (before) {
    const [passages, words] = [
      before.liveRows + arrived.rows,
      Math.max(before.termIds, arrived.tally.distinct),
    ];
    checkCorpus({ passages, words, entries: before.entries + arrived.entries });
  }
  let stored: RowBatch | undefined = store && {
    counts: store.counts.all(before.entries),
    owners: new Uint32Array(store.owners.all()),
    spans: new Uint32Array(store.spans.all()),
  };
  let order = new RowOrder(stored ? [stored, ...arrived.batches] : arrived.batches, keys);

  const language =
    settings.language === "auto" ? await detectLanguage(sample(write, order)) : settings.language;
  const analysis =
    !before && language === write.expected.language
      ? write.expected
      : analysisFor(language, settings.stopWords);
  const asExpected = JSON.stringify(analysis) === JSON.stringify(write.expected);
  if (before && !asExpected) {
    for (const key of keys) if (key < before.nextKey) arrived.add(key, documents.get(key));
    await arrived.finish();
    stored = undefined;
    order = new RowOrder(arrived.batches, keys);
  }
  write.pool.close();
  arrived.batches = [];

  const analyser = new Analyser(analysis);
  if (!asExpected) arrived.tally.analyseAgain((word) => analyser.term(word));
  const vocabulary = new MemoryVocabulary(stored && store ? store.terms.leading() : []);
  const termOfWord = enterTerms(vocabulary, arrived.tally);
  const withdrawn = stored !== undefined;
  const spell = (): void => {
    if (withdrawn) withdrawSpellings(vocabulary, departed.tally, analyser);
    countSpellings(vocabulary, arrived.tally, termOfWord, analyser, 1);
    arrived.tally.release();
  };
  const counts = order.gather(vocabulary.entries.length, termOfWord, stored);
  const ordered = orderTerms(counts, vocabulary.entries, { ...settings, language });
  return { ...ordered, analysis, owners: order.owners, spans: order.spans, spell };
}

/** The starts of passages spread evenly over the corpus. */
function sample({ documents }: Write, { owners, spans }: RowOrder): string[] {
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
