// Once a write has changed the documents, this decides how the matrix and the model follow.
import type { BoilerplateReport } from "../boilerplate/subtraction.js";
import { coverageOf, isInSpace, rebuildInSpace } from "../build/borrow.js";
import { arrivalsOf, foldChanges } from "../build/fold.js";
import { isMissingMuch, missedRows } from "../build/missed.js";
import { refit, type Refitted } from "../build/refit.js";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { REFIT_SHARE } from "../model/settings.js";
import type { Space } from "../model/space.js";
import type { IndexState } from "../model/state.js";
import { TERMS_PER_BUCKET } from "../store/matrix-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import type { TermEntry } from "../terms/term.js";
import type { Tally } from "./changes.js";
import type { Write } from "./context.js";
import { type NewKnowledge, saveKnowledge } from "./knowledge.js";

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

type Outcome = Refitted & Pick<WriteReport, "refitted" | "coverage">;

export async function settle(
  write: Write,
  { forceRefit, space, knowledge: taught = {} }: ModelRequest,
): Promise<WriteReport> {
  const [{ changes, warnings }, before] = [write, write.before?.state];
  const { tally, arrived, nextKey } = changes;
  if (!before && arrived.entries === 0 && !(space && tally.added === 0)) {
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

const folded = (state: IndexState): Outcome => ({ state, boilerplate: undefined, refitted: false });
const changedRows = ({ changes }: Write): number => changes.arrived.rows + changes.departed.rows;

/** Whether the change is too large to be folded in, beside so many rows. */
function isLarge(write: Write, { state }: StoredIndex, rows: number): boolean {
  // The vocabulary's hash buckets were sized at the fit, and slow down once they are several times too few.
  const outgrown =
    state.termIds + write.changes.arrived.tally.terms.size >
    4 * TERMS_PER_BUCKET * state.model.buckets + 1000;
  return outgrown || (changedRows(write) > 0 && state.changedRows + changedRows(write) > REFIT_SHARE * rows);
}

async function inOwnSpace(write: Write, forceRefit: boolean): Promise<Outcome> {
  const { before, changes, settings, warnings } = write;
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
  const mayFold =
    before &&
    !forceRefit &&
    !before.isOutdated &&
    JSON.stringify(settings) === JSON.stringify(before.state.settings) &&
    !isLarge(write, before, before.state.model.rows);
  if (mayFold && changedRows(write) === 0) return folded(before.state);
  if (mayFold) {
    const arrivals = await arrivalsOf(write, before);
    const missed = changes.arrived.rows === 0 ? 0 : missedRows(changes.arrived, arrivals, before);
    if (!isMissingMuch(before.state, missed)) return folded(foldChanges(changes, arrivals, before, missed));
  }
  return { ...(await refit(write)), refitted: true };
}

async function inBorrowedSpace(write: Write, space: Space | undefined): Promise<Outcome> {
  const { before, changes } = write;
  const stays = before && !before.isOutdated && (!space || isInSpace(before.state, space));
  if (!stays || isLarge(write, before, before.state.liveRows))
    return { ...(await rebuildInSpace(write, space)), refitted: false };
  if (changedRows(write) === 0) return folded(before.state);
  const entryOf = (term: string): Pick<TermEntry, "term" | "lent"> => {
    const id = before.findTerm(term);
    return (id === undefined ? undefined : before.term(id)) ?? { term };
  };
  const coverage = coverageOf(
    write,
    Array.from(changes.arrived.tally.uses(), ([term, count]) => [entryOf(term), count]),
  );
  return { ...folded(foldChanges(changes, await arrivalsOf(write, before), before, 0)), coverage };
}
