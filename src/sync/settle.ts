// Once a write has changed the documents, this decides how the matrix and the model follow.
import type { BoilerplateReport } from "../boilerplate/subtraction.js";
import type { Staging } from "../build/threads/staging.js";
import { coverageOf } from "../build/vocabulary.js";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { REFIT_SHARE } from "../model/settings.js";
import { type Space, spaceOf } from "../model/space.js";
import type { IndexState } from "../model/state.js";
import { TERMS_PER_BUCKET } from "../store/matrix-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import type { TermEntry } from "../terms/term.js";
import type { Tally } from "./changes.js";
import type { Write } from "./context.js";
import { countUnder, foldChanges } from "./fold.js";
import { type NewKnowledge, saveKnowledge } from "./knowledge.js";
import { isMissingMuch, missedRows } from "./missed.js";
import { refit, type Refitted } from "./refit.js";

export interface WriteReport extends Readonly<Tally> {
  /** Whether the model was fitted again. If not, new documents were folded in. */
  readonly refitted: boolean;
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
  /** A space to move the index into. */
  readonly space?: Space;
  readonly knowledge?: NewKnowledge;
}

type Outcome = Refitted & Pick<WriteReport, "refitted">;

export async function settle(
  write: Write,
  { forceRefit, space, knowledge: taught = {} }: ModelRequest,
): Promise<WriteReport> {
  const [{ changes, warnings }, before] = [write, write.before?.state];
  const { tally, arrived, nextKey } = changes;
  if (!before && arrived.tokens === 0 && !(space && tally.added === 0)) {
    const found = tally.added === 0 ? "There are no documents" : "The documents have no words";
    throw new LatentError("EMPTY_CORPUS", `${[found + " to index.", ...warnings].join(" ")}`);
  }
  const borrows = !forceRefit && (space ?? before?.model.isBorrowed);
  const { state, boilerplate, refitted, coverage } = await (borrows
    ? inBorrowedSpace(write, space)
    : inOwnSpace(write, forceRefit));
  const documents = (before?.documents ?? 0) + tally.added - tally.removed;
  const knowledge = saveKnowledge(write.blocks, before?.knowledge, taught);
  if (state !== before || knowledge.revision !== before.knowledge.revision)
    write.blocks.putJson("state", 0, {
      ...state,
      documents,
      nextKey,
      knowledge,
      digest: write.documents.digest,
    } satisfies IndexState);
  const { liveTerms: vocabulary, model, analysis } = state;
  return {
    ...tally,
    refitted,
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
}

function isInSpace({ model, settings }: IndexState, space: Space): boolean {
  const identity = (...parts: unknown[]): string => JSON.stringify(parts);
  return (
    model.isBorrowed === true &&
    identity(model.singularValues, model.terms, settings) ===
      identity(space.fit.singularValues, space.terms.length, space.settings)
  );
}

/** Folds a small change in, or else writes all blocks anew. `mayFold` says whether the stored blocks could stay. */
async function follow(write: Write, mayFold: boolean, spaceToUse: () => Space | undefined): Promise<Outcome> {
  const { before, changes } = write;
  const rebuilt = async (arrived?: Staging): Promise<Outcome> => {
    const space = spaceToUse();
    return { ...(await refit(write, arrived, space)), refitted: !space };
  };
  if (!before || !mayFold) return rebuilt(changes.arrived);
  const { state } = before;
  const { isBorrowed, rows, buckets } = state.model;
  const changedRows = changes.arrived.rows + changes.departed.rows;
  if (changedRows === 0) return { state, refitted: false };
  if (state.changedRows + changedRows > REFIT_SHARE * (isBorrowed ? state.liveRows : rows))
    return rebuilt(changes.arrived);

  const keys = Array.from({ length: changes.nextKey - state.nextKey }, (_, i) => state.nextKey + i);
  const arrived = await countUnder(before, changes.arrived, keys);
  const { entries } = arrived.statistics;
  const missed = isBorrowed || keys.length === 0 ? 0 : missedRows(arrived, before);
  // The vocabulary's hash buckets were sized at the fit, and slow down once they are several times too few.
  const isOutgrown = state.termIds + entries.length > 4 * TERMS_PER_BUCKET * buckets + 1000;
  if (isOutgrown || isMissingMuch(state, missed)) return rebuilt();
  const isInModel = ({ term }: TermEntry): boolean => (before.findTerm(term) ?? Infinity) < state.model.terms;
  const coverage = isBorrowed && coverageOf(arrived.statistics, isInModel);
  const departed = await countUnder(before, changes.departed, changes.retired);
  return { state: foldChanges(before, arrived, departed, missed), coverage, refitted: false };
}

function inOwnSpace(write: Write, forceRefit: boolean): Promise<Outcome> {
  const { before, settings, warnings } = write;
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
  const isCurrent =
    !before?.isOutdated && JSON.stringify(settings) === JSON.stringify(before?.state.settings);
  return follow(write, isCurrent && !forceRefit, () => undefined);
}

/** Below this share of a text's words, a model is said to know little of it. */
const LITTLE = 0.7;

/** An index in a borrowed space is counted like any other. Only the model's terms, their weights and V are borrowed. */
async function inBorrowedSpace(write: Write, space: Space | undefined): Promise<Outcome> {
  const before = write.before as StoredIndex;
  const stays = before && !before.isOutdated && (!space || isInSpace(before.state, space));
  const outcome = await follow(write, stays, () => space ?? spaceOf(before));
  const { coverage = 1, state } = outcome;
  if (coverage < LITTLE)
    write.warnings.push(
      `The borrowed model covers only ${Math.floor(100 * coverage)}% of the words in this text, and the rest are found by keyword only. It may be of another subject or language; its own is ${state.analysis.language}. ${mention("refit()")} fits a model to these documents.`,
    );
  return outcome;
}
