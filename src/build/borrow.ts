// An index in a space that was fitted elsewhere. It is counted like any other, so that keywords, spellings and
// frequencies are its own. Only the model's terms, their weights and V are borrowed.
import { invalidOption } from "../errors.js";
import { slabsOf } from "../linalg/matrix/csr.js";
import { mention } from "../mentions.js";
import { projectWith } from "../model/projection.js";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.js";
import { type Space, spaceOf } from "../model/space.js";
import type { IndexState } from "../model/state.js";
import type { Write } from "../sync/context.js";
import { type Counts, renumber, WORD } from "../terms/counts.js";
import { carriesMeaning, NO_SPELLINGS, type TermEntry } from "../terms/term.js";
import { weigh } from "../terms/weighting.js";
import { countAll, type Counted } from "./count.js";
import type { FitPiece } from "./fit.js";
import type { Refitted } from "./refit.js";
import { saveCounts, saveVectors } from "./save.js";
import { mergeSettings } from "./settings.js";
import { termWeights } from "./weigh.js";

/** The settings of an index that stays in a space. Those that were given must agree with them. */
export function borrowedSettings(
  { settings: stored, analysis }: Pick<Space, "settings" | "analysis">,
  k: number,
  given: Partial<Settings>,
): Settings {
  // A model of an earlier format lacks the settings that have been added since.
  const settings = mergeSettings(stored, {});
  const asked = mergeSettings(settings, given);
  const effective: Settings = { ...settings, language: analysis.language, dimensions: k };
  for (const name of Object.keys(asked) as (keyof Settings)[]) {
    if ([settings, effective].some((own) => JSON.stringify(own[name]) === JSON.stringify(asked[name])))
      continue;
    throw invalidOption(
      `${mention(name)} is settled by the borrowed model. Leave it out, or give it to ${mention("refit()")}, which fits a model to the index's own documents.`,
    );
  }
  return settings;
}

/** The settings that an index keeps when it leaves a space: not those that were chosen for another corpus's size. */
export function ownSettings(settings: Settings): Settings {
  const { dimensions, minFrequency, maxTerms } = DEFAULT_SETTINGS;
  return { ...settings, dimensions, minFrequency, maxTerms };
}

export function isInSpace({ model, settings }: IndexState, space: Space): boolean {
  const identity = (...parts: unknown[]): string => JSON.stringify(parts);
  return (
    model.isBorrowed === true &&
    identity(model.singularValues, model.terms, settings) ===
      identity(space.fit.singularValues, space.terms.length, space.settings)
  );
}

/** Writes every block anew, as a refit does, but with no fit: in a new space, or else in the one that the index has. */
export async function rebuildInSpace(
  write: Write,
  incoming: Space | undefined,
): Promise<Refitted & { coverage?: number }> {
  const { before, blocks, job } = write;
  const space = incoming ?? spaceOf(before as NonNullable<typeof before>);
  const counted = numberedAs(space, await countAll(write, space));
  const coverage = coverageOf(
    write,
    counted.entries.map((entry) => [entry, entry.spellings.reduce((sum, [, count]) => sum + count, 0)]),
  );
  const weights = termWeights(counted, space.settings);
  weights.set(space.weights);
  const { buckets, ...saved } = saveCounts(blocks, counted, weights);
  await saveVectors(blocks, placed(counted.counts, space), saved.rows, job);
  const [{ analysis, fit, terms }, { settings }] = [space, write];
  const model = { ...fit, terms: terms.length, buckets, isBorrowed: true as const };
  const { titleSuffixes, boilerplate } = counted;
  return { state: { settings, analysis, titleSuffixes, ...saved, model }, boilerplate, coverage };
}

/** Puts the space's terms first, also those that no row holds. */
function numberedAs({ terms }: Space, counted: Counted): Counted {
  const places = new Map(terms.map(({ term }, place) => [term, place]));
  const entries = terms.map((term): TermEntry => ({ ...term, frequency: 0, spellings: NO_SPELLINGS }));
  const numbers = Uint32Array.from(counted.entries, (entry) => {
    const place = places.get(entry.term) ?? entries.length;
    entries[place] = { ...entry, lent: terms[place]?.lent };
    return place;
  });
  const roles = new Uint8Array(entries.length).fill(WORD);
  numbers.forEach((place, id) => (roles[place] = counted.roles[id]));
  renumber(counted.counts.columnIndices, numbers);
  const counts = { ...counted.counts, columns: entries.length };
  return { ...counted, counts, entries, roles, barred: counted.barred.map((id) => numbers[id]) };
}

function* placed(counts: Counts, { fit, settings, weights, termVectors }: Space): Generator<FitPiece> {
  yield { singularValues: fit.singularValues, convergence: fit.convergence, termVectors };
  const slabs = slabsOf(counts).map((slab) => weigh(slab, weights, settings.weighting));
  yield* projectWith(slabs, termVectors);
}

/** Below this share of a text's words, a model is said to know little of it. */
const LITTLE = 0.7;

/** The share of some text's words that are the model's, given the times that its terms occur. Warns if that is small. */
export function coverageOf(
  write: Write,
  uses: Iterable<[term: Pick<TermEntry, "term" | "lent">, count: number]>,
): number | undefined {
  const { language } = write.expected;
  let [known, all] = [0, 0];
  for (const [{ term, lent }, count] of uses) {
    if (!carriesMeaning(term, language)) continue;
    all += count;
    if (lent) known += count;
  }
  if (known < LITTLE * all)
    write.warnings.push(
      `The borrowed model covers only ${Math.floor((100 * known) / all)}% of the words in this text, and the rest are found by keyword only. It may be of another subject or language; its own is ${language}. ${mention("refit()")} fits a model to these documents.`,
    );
  return all > 0 ? known / all : undefined;
}
