// Builds the warnings that accompany a list of topics.
import { filterOf, unmetConditions } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { mention } from "../mentions.js";
import { hasTooManyMisfits, countMisfits } from "../model/kept-topics.js";
import type { StoredTopics } from "../model/reader.js";
import { documentTopics, type FitOptions, keptTopicsFor, topicCount } from "./documents.js";
import { hasStructure } from "./evidence.js";
import type { Topic } from "./types.js";

const FEW_DOCUMENTS = 5;
const NO_STRUCTURE =
  "These documents show no topical structure: their words go together no more than if they had been dealt out at random. Any topics in them are chance.";

export function topicWarnings(snapshot: Snapshot, options: FitOptions): string[] {
  const { members } = documentTopics(snapshot, options);
  const count = topicCount(snapshot, options);
  const found = members.length;
  const assigned = members.flat().length;
  const warnings = [...unmetConditions(snapshot, options.where), ...loweredCountWarnings(snapshot, options)];
  if (keptTopicsFor(snapshot, options)) return [...warnings, ...misfitWarnings(snapshot, options)];
  if (snapshot.reader.state.keptTopics)
    warnings.push(
      `These topics are fitted anew, and are not the kept ones. Give no ${mention("count")} for those.`,
    );
  if (found === 0) return warnings;
  if (found < count && options.count !== undefined)
    warnings.push(`Only ${found} of the ${count} topics are the strongest of any document.`);
  if (assigned < FEW_DOCUMENTS || (found === 1 && options.count !== 1))
    warnings.push("There are too few different documents for the figures of their topics to mean much.");
  else if (found > 1 && !hasStructure(snapshot, options)) warnings.push(NO_STRUCTURE);
  return warnings;
}

/** Returns a warning if unusually many of the documents added since the topics were stored fit none of them. */
function misfitWarnings(snapshot: Snapshot, { where }: FitOptions): string[] {
  const kept = snapshot.reader.keptTopics as StoredTopics;
  const passes = filterOf(snapshot, where);
  const isNew = (key: number): boolean => key >= kept.firstNewKey && (passes?.(key) ?? true);
  const counted = countMisfits(snapshot.reader, (key) => (isNew(key) ? kept.assignments[key] : undefined));
  const warning = `Much of the new text fits none of the kept topics. ${mention("add: 1")} makes a further topic for a new subject.`;
  return hasTooManyMisfits(counted, kept) ? [warning] : [];
}

/** Returns a warning if the requested number of topics was lowered to the index's number of dimensions. */
export function loweredCountWarnings(snapshot: Snapshot, options: FitOptions): string[] {
  const count = topicCount(snapshot, options);
  const { state, modelTerms } = snapshot.reader;
  const advice =
    count < Math.min(state.liveRows, modelTerms)
      ? ` Index with a higher ${mention("dimensions")} for more.`
      : "";
  const warning = `There can be no more topics than the index has dimensions, which is ${count}.${advice}`;
  return count < (options.count ?? 0) && state.documents > 0 ? [warning] : [];
}

export function mixtureWarnings(listed: readonly Topic[], areKept: boolean): string[] {
  const ids = listed.filter(({ mixed }) => mixed).map(({ id }) => id);
  const advice = areKept
    ? `${mention("split")} parts a topic in two.`
    : `A higher ${mention("count")} may part them.`;
  const subject = ids.length > 1 ? `Topics ${ids.join(", ")} each mix` : `Topic ${ids[0]} mixes`;
  return ids.length > 0 ? [`${subject} several subjects. ${advice}`] : [];
}
