// Once a write has changed the documents, this decides how the matrix and the model follow.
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
import { countUnder, foldChanges, mergeIfDue } from "./fold.js";
import { followTopics, ratiosByTerm } from "./kept-topics.js";
import { type NewKnowledge, saveKnowledge } from "./knowledge.js";
import { refit, type Refitted } from "./refit.js";
import { isRefitDue, mayDeferRefit, missedRows } from "./staleness.js";

export interface WriteReport extends Readonly<Tally> {
  /** Whether the model was fitted again. If not, new documents were folded in. */
  readonly refitted: boolean;
  /** Set if a refit is due, and has been left to the background. */
  readonly refitting?: true;
  /** Set while the model is another corpus's. */
  readonly borrowed?: true;
  /** Then, of the words that this write has counted, stop words aside, the share that the model has. */
  readonly coverage?: number;
  /** Set if that fit has left repeated text out of the model. */
  readonly boilerplate?: BoilerplateReport;
  /** The index as it now is: see IndexInfo. */
  readonly documents: number;
  readonly terms: number;
  readonly vocabulary: number;
  readonly dimensions: number;
  readonly language: string;
  readonly warnings: string[];
}

export interface ModelRequest {
  /** Whether to fit the model again, however little has changed. */
  readonly forceRefit: boolean;
  /** Whether a refit that falls due may be left to the caller, who runs it in the background. */
  readonly defersRefit?: boolean;
  /** A space to move the index into. */
  readonly space?: Space;
  readonly knowledge?: NewKnowledge;
}

type Outcome = Refitted & Pick<WriteReport, "refitted">;

/** Below this share of a text's words, a model is said to know little of it. */
const LITTLE = 0.7;

export async function settle(write: Write, request: ModelRequest): Promise<WriteReport> {
  const { changes, arrived, warnings } = write;
  const before = write.before?.state;
  const { tally } = changes;
  const { forceRefit, space } = request;
  if (!before && arrived.tokens === 0 && !(space && tally.added === 0)) {
    const found = tally.added === 0 ? "There are no documents" : "The documents have no words";
    throw new LatentError("EMPTY_CORPUS", `${[found + " to index.", ...warnings].join(" ")}`);
  }
  const borrows = !forceRefit && (space ?? before?.model.isBorrowed);
  const outcome = await (borrows ? inBorrowedSpace(write, request) : inOwnSpace(write, request));
  return conclude(write, outcome, request.knowledge).report;
}

/** Saves the index's state, if anything has changed, and reports on the write. */
export function conclude(
  editing: Editing,
  { state, boilerplate, refitted, coverage }: Outcome,
  taught: NewKnowledge = {},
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
  const knowledge = saveKnowledge(blocks, before?.knowledge, taught);
  const saved = followTopics(editing, { ...state, documents, nextKey, knowledge, digest });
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
  if (coverage !== undefined && coverage < LITTLE)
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

/** Folds a change in. If the change calls for a refit that is not left for later, it returns undefined, and has written nothing. */
export function tryToFold(
  before: StoredIndex,
  arrived: readonly Partition[],
  departed: readonly Partition[],
  defersRefit: boolean = false,
): Outcome | undefined {
  const { state } = before;
  const [come, gone] = [arrived, departed].map((parts) =>
    parts.reduce((sum, { owners }) => sum + owners.length, 0),
  );
  const rows = come + gone;
  const mayBeStale = defersRefit && mayDeferRefit(state, rows);
  const changed = { ...state, liveRows: state.liveRows - gone, changedRows: state.changedRows + rows };
  if (!mayBeStale && isRefitDue(changed)) return undefined;
  if (rows === 0) return { state, refitted: false };

  const counted = countUnder(before, arrived);
  const { isBorrowed, terms } = state.model;
  const missed = isBorrowed || arrived.length === 0 ? 0 : missedRows(counted, before);
  const termIds = state.termIds + counted.statistics.entries.length;
  if (!mayBeStale && isRefitDue({ ...changed, termIds, missedRows: state.missedRows + missed }))
    return undefined;
  const isInModel = ({ term }: TermEntry): boolean => (before.findTerm(term) ?? Infinity) < terms;
  const coverage = isBorrowed && coverageOf(counted.statistics, isInModel);
  return { state: foldChanges(before, counted, departed, missed), coverage, refitted: false };
}

/** Folds a small change in, or else writes all blocks anew. `mayFold` says whether the stored blocks could stay. */
async function follow(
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

function inOwnSpace(write: Write, request: ModelRequest): Promise<Outcome> {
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
  return follow(write, { ...request, mayFold: !request.forceRefit }, () => undefined);
}

/** An index in a borrowed space is counted like any other. Only the model's terms, their weights and V are borrowed. */
function inBorrowedSpace(write: Write, request: ModelRequest): Promise<Outcome> {
  const before = write.before as StoredIndex;
  const { space } = request;
  const mayFold = before && (!space || isInSpace(before.state, space));
  return follow(write, { ...request, mayFold }, () => space ?? spaceOf(before));
}
