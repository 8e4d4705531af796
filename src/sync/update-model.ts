// Brings the matrix and the model up to date after a write has changed the documents, by choosing between
// folding in and a refit.
import type { BoilerplateReport } from "../boilerplate/subtraction.js";
import type { Partition } from "../build/partition.js";
import { coverageOf } from "../build/vocabulary.js";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { type Space, spaceOf } from "../model/space.js";
import type { IndexState } from "../model/state.js";
import type { StoredIndex } from "../store/stored-index.js";
import type { WriteOutcome } from "../store/transaction.js";
import type { TermEntry } from "../terms/term.js";
import type { Tally } from "./changes.js";
import type { Editing, Write } from "./context.js";
import { countForFolding, foldChanges, mergeIfDue } from "./fold.js";
import { updateKeptTopics, ratiosByTerm } from "./kept-topics.js";
import { type NewKnowledge, saveKnowledge } from "./knowledge.js";
import { refit, type Refitted } from "./refit.js";
import { isRefitDue, mayDeferRefit, missedRows } from "./staleness.js";

/** The result of a write: how many documents it changed, and the size of the index afterwards. */
export interface WriteReport extends Readonly<Tally> {
  /**
   * True if the write fitted the model (computed the SVD). If false, any new documents were projected with
   * the existing or borrowed model.
   */
  readonly refitted: boolean;
  /** Present if a refit is due and has been left to run in the background. `idle()` waits for it. */
  readonly refitting?: true;
  /** Present if the index uses a borrowed model, which was fitted to another corpus. */
  readonly borrowed?: true;
  /**
   * The share of this write's word occurrences, stop words excluded, whose term is in the model: from 0 to 1.
   * Present only if the index borrows its model from another corpus.
   */
  readonly coverage?: number;
  /**
   * The repeated text that was left out of the model. Present only if the write rebuilt the index and found
   * some.
   */
  readonly boilerplate?: BoilerplateReport;
  /** The number of documents in the index after the write. */
  readonly documents: number;
  /** The number of terms in the model, which are the columns of the decomposed matrix. */
  readonly terms: number;
  /** The number of distinct stems and stop words in the index, including those that are not in the model. */
  readonly vocabulary: number;
  /** The number of dimensions of the latent space. */
  readonly dimensions: number;
  /** The language in which the text is analysed, as a code such as "en", or "none". */
  readonly language: string;
  /** Messages about problems that did not make the write fail. */
  readonly warnings: string[];
}

export interface ModelRequest {
  readonly forceRefit: boolean;
  /** True if a refit that becomes due may be left to the caller, who runs it in the background. */
  readonly defersRefit?: boolean;
  /** A borrowed latent space that the index is to use from now on, instead of a model fitted to its documents. */
  readonly space?: Space;
  readonly knowledge?: NewKnowledge;
}

type Outcome = Refitted & Pick<WriteReport, "refitted">;

/** A write warns if a model from another corpus knows less than this share of the new text's word occurrences. */
const MIN_COVERAGE = 0.7;

/** Updates the matrix and the model to match a write's documents, saves the state, and returns the report. */
export async function updateModel(write: Write, request: ModelRequest): Promise<WriteReport> {
  const { changes, arrived, warnings } = write;
  const before = write.before?.state;
  const { tally } = changes;
  const { forceRefit, space } = request;
  if (!before && arrived.tokens === 0 && !(space && tally.added === 0)) {
    const found = tally.added === 0 ? "There are no documents" : "The documents have no words";
    throw new LatentError("EMPTY_CORPUS", `${[found + " to index.", ...warnings].join(" ")}`);
  }
  const borrows = !forceRefit && (space ?? before?.model.isBorrowed);
  const outcome = await (borrows ? updateInBorrowedSpace(write, request) : updateInOwnSpace(write, request));
  return finishWrite(write, outcome, request.knowledge).report;
}

/**
 * Completes a write: updates the stored topics, saves the state and the change journal if they have changed,
 * and builds the report.
 */
export function finishWrite(
  editing: Editing,
  { state, boilerplate, refitted, coverage }: Outcome,
  newKnowledge: NewKnowledge = {},
): { state: IndexState; report: WriteReport } {
  const {
    before: index,
    blocks,
    changes,
    warnings,
    documents: { journal },
  } = editing;
  const before = index?.state;
  const { tally, nextKey } = changes;
  const { digest } = journal;
  const documents = (before?.documents ?? 0) + tally.added - tally.removed;
  const knowledge = saveKnowledge(blocks, before?.knowledge, newKnowledge);
  const saved = updateKeptTopics(editing, { ...state, documents, nextKey, knowledge, digest });
  if (
    state !== before ||
    digest !== before.digest ||
    knowledge.revision !== before.knowledge.revision ||
    editing.editedTopics
  )
    blocks.putJson("state", 0, saved);
  const hasJournal = index?.isOutdated === false;
  if (!hasJournal || digest !== before?.digest) journal.save(blocks, hasJournal);
  const { liveTerms: vocabulary, model, analysis } = state;
  if (coverage !== undefined && coverage < MIN_COVERAGE)
    warnings.push(
      `The borrowed model covers only ${Math.floor(100 * coverage)}% of the words in this text, and the rest are found by keyword only. It may be of another subject or language; its own is ${analysis.language}. ${mention("refit()")} fits a model to these documents.`,
    );
  const report: WriteReport = {
    ...tally,
    refitted,
    ...(isRefitDue(state) && { refitting: true }),
    ...(model.isBorrowed && { borrowed: true }),
    ...(coverage !== undefined && { coverage }),
    ...(boilerplate?.documents && { boilerplate }),
    documents,
    terms: model.terms,
    vocabulary,
    dimensions: model.singularValues.length,
    language: analysis.language,
    warnings,
  };
  return { state: saved, report };
}

export function outcomeOf<Report extends WriteReport>(report: Report): WriteOutcome<Report> {
  return {
    result: report,
    erases: report.removed + report.updated > 0,
    warn: (message) => report.warnings.push(message),
  };
}

function isInSpace({ model, settings }: IndexState, space: Space): boolean {
  const identity = (...parts: unknown[]): string => JSON.stringify(parts);
  return (
    model.isBorrowed === true &&
    identity(model.singularValues, model.terms, { ...settings, searchFields: {} }) ===
      identity(space.fit.singularValues, space.terms.length, { ...space.settings, searchFields: {} })
  );
}

/**
 * Folds a change into the existing model. Returns undefined, having written nothing, if the change makes a
 * refit due and that refit cannot be deferred to the background.
 */
export function tryToFold(
  before: StoredIndex,
  arrived: readonly Partition[],
  departed: readonly Partition[],
  defersRefit: boolean = false,
): Outcome | undefined {
  const { state } = before;
  const rowsIn = (parts: readonly Partition[]): number =>
    parts.reduce((sum, { owners }) => sum + owners.length, 0);
  const addedRows = rowsIn(arrived);
  const removedRows = rowsIn(departed);
  const rows = addedRows + removedRows;
  const mayBeStale = defersRefit && mayDeferRefit(state, rows);
  const changed = { ...state, liveRows: state.liveRows - removedRows, changedRows: state.changedRows + rows };
  if (!mayBeStale && isRefitDue(changed)) return undefined;
  if (rows === 0) return { state, refitted: false };

  const counted = countForFolding(before, arrived);
  const { isBorrowed, terms } = state.model;
  const missed = isBorrowed || arrived.length === 0 ? 0 : missedRows(counted, before);
  const termIds = state.termIds + counted.statistics.entries.length;
  if (!mayBeStale && isRefitDue({ ...changed, termIds, missedRows: state.missedRows + missed }))
    return undefined;
  const isInModel = ({ term }: TermEntry): boolean => (before.findTerm(term) ?? Infinity) < terms;
  const coverage = isBorrowed && coverageOf(counted.statistics, isInModel);
  return { state: foldChanges(before, counted, departed, missed), coverage, refitted: false };
}

/**
 * Folds a change in if possible, and otherwise rebuilds the matrix. `mayFold` is false to force the rebuild.
 * `spaceToUse` returns another corpus's latent space to rebuild in, or undefined to fit a new model.
 */
async function foldOrRebuild(
  write: Write,
  { mayFold, defersRefit }: ModelRequest & { readonly mayFold: boolean },
  spaceToUse: () => Space | undefined,
): Promise<Outcome> {
  const { before, arrived, departed, settings } = write;
  const isCurrent =
    before && !before.isOutdated && JSON.stringify(settings) === JSON.stringify(before.state.settings);
  const folded = mayFold && isCurrent && tryToFold(before, arrived.held, departed.held, defersRefit);
  if (folded) return { ...folded, state: mergeIfDue(before, folded.state) };
  const space = spaceToUse();
  write.ratiosByTerm = ratiosByTerm(before);
  return { ...(await refit(write, space)), refitted: !space };
}

/** Updates an index whose model is fitted to its own documents, or is to be from now on. */
function updateInOwnSpace(write: Write, request: ModelRequest): Promise<Outcome> {
  const { before, warnings } = write;
  if (before?.state.model.isBorrowed) {
    if (before.state.documents === 0)
      throw new LatentError(
        "EMPTY_CORPUS",
        "This is a model with no documents, so there is nothing to fit it to.",
      );
    warnings.push(
      `The index has left the borrowed space, and its model is now fitted to its own documents. ${mention("sync()")} with ${mention("model")} takes it back.`,
    );
  }
  return foldOrRebuild(write, { ...request, mayFold: !request.forceRefit }, () => undefined);
}

/**
 * Updates an index that borrows its model from another corpus. Its documents are counted as in any other
 * index: only the model's terms, their weights and the term vectors V are borrowed.
 */
function updateInBorrowedSpace(write: Write, request: ModelRequest): Promise<Outcome> {
  const before = write.before as StoredIndex;
  const { space } = request;
  const mayFold = before && (!space || isInSpace(before.state, space));
  return foldOrRebuild(write, { ...request, mayFold }, () => space ?? spaceOf(before));
}
