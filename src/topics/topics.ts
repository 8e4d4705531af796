import { documentsMeeting } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { byScore } from "../corpus/top-k.js";
import { invalidOption } from "../errors.js";
import { row } from "../linalg/matrix/dense.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, rejectOptions, wholeNumber } from "../options.js";
import { breakDown } from "./breakdown.js";
import {
  documentTopics,
  type FitOptions,
  fittedCount,
  keptTopicsFor,
  cacheForTopics,
  topicCount,
} from "./documents.js";
import { keptTopic } from "./editing.js";
import { stabilities } from "./evidence.js";
import { groupingField } from "./groups.js";
import { type Label, labelTopics } from "./labels.js";
import { findMixedTopics } from "./mixed-topics.js";
import { sharesOfText } from "./new-text.js";
import { repeatedTexts } from "./repeats.js";
import { singularTopics } from "./singular.js";
import {
  DEFAULT_TOPIC_DOCUMENTS,
  DEFAULT_TOPIC_TERMS,
  type Topic,
  type TopicComparison,
  type TopicOptions,
  type TopicShares,
  type TopicsResult,
} from "./types.js";
import { describeDocument, typicalDocuments } from "./typical.js";
import { loweredCountWarnings, mixtureWarnings, topicWarnings } from "./warnings.js";

export const FIT_OPTIONS = optionNames("count", "where", "threads", "onProgress");

/** When all of a topic's documents are listed, up to this number chosen by `typicalDocuments` come first. */
const MAX_TYPICAL_FIRST = 50;

export function labelsOf(
  snapshot: Snapshot,
  options: FitOptions,
  terms: number = DEFAULT_TOPIC_TERMS,
): Label[] {
  const length = Math.max(terms, DEFAULT_TOPIC_TERMS);
  return cacheForTopics(snapshot, `labels ${length}`, options, () =>
    labelTopics(snapshot, documentTopics(snapshot, options), length, options),
  );
}

/** Returns `{ name }` if the topic with this id is stored in the index and has a name, and otherwise `{}`. */
export function nameOf(snapshot: Snapshot, options: FitOptions, id: number): { name?: string } {
  const name = keptTopicsFor(snapshot, options)?.topics.find((topic) => topic.id === id)?.name;
  return name === undefined ? {} : { name };
}

export function topics(snapshot: Snapshot, options: Omit<TopicOptions, "report">): TopicsResult {
  checkOptions(options, {
    ...FIT_OPTIONS,
    ...optionNames("terms", "documents", "topic", "raw", "assign", "by", "stability"),
  });
  const termCount = wholeNumber("terms", options.terms ?? DEFAULT_TOPIC_TERMS);
  const only = options.topic === undefined ? undefined : wholeNumber("topic", options.topic);
  const shown = wholeNumber(
    "documents",
    options.documents ?? (only ? Number.MAX_SAFE_INTEGER : DEFAULT_TOPIC_DOCUMENTS),
  );
  if (options.raw) {
    // Singular vectors do not depend on the topics stored in the index, so `count` does not default to their
    // number.
    const count = fittedCount(snapshot, options);
    rejectOptions(
      options,
      ["assign", "by", "topic", "where", "stability"],
      `needs topics, and singular vectors do not label documents. Leave out ${mention("raw")}`,
    );
    return {
      topics: singularTopics(snapshot, count, termCount, shown),
      warnings: loweredCountWarnings(snapshot, options),
    };
  }

  const field = options.by === undefined ? undefined : groupingField(snapshot, options.by);
  const fitted = documentTopics(snapshot, options);
  const { members, weights, strongest } = fitted;
  const kept = keptTopicsFor(snapshot, options);
  if (only !== undefined && kept) keptTopic(kept, only);
  if (only !== undefined && only > members.length)
    throw invalidOption(`${mention("topic")} must be at most ${members.length}, the number of topics.`, {
      option: "topic",
    });
  const labels = labelsOf(snapshot, options, termCount);
  const mixtures = cacheForTopics(snapshot, "mixtures", options, () => findMixedTopics(snapshot, members));
  const stable = options.stability ? stabilities(snapshot, options) : undefined;
  const assigned = members.reduce((sum, { length }) => sum + length, 0);
  const describe = (j: number): Topic => {
    const { terms, stems, coverage, coherence } = labels[j];
    const ranked = members[j]
      .map((index) => ({ index, score: weights.values[index * weights.columns + j] }))
      .sort(byScore);
    const documents = only
      ? [
          ...new Set([...typicalDocuments(snapshot, ranked, Math.min(shown, MAX_TYPICAL_FIRST)), ...ranked]),
        ].slice(0, shown)
      : typicalDocuments(snapshot, ranked, shown);
    return {
      id: j + 1,
      ...nameOf(snapshot, options, j + 1),
      ...{ share: ranked.length / (assigned || 1), size: ranked.length, coverage, coherence },
      ...(stable && { stability: stable[j] }),
      ...(mixtures[j].length > 0 && { mixed: structuredClone(mixtures[j]) }),
      terms: structuredClone(terms.slice(0, termCount)),
      documents: documents.map((scored) => describeDocument(snapshot, scored, stems)),
    };
  };
  const chosen = documentsMeeting(snapshot, options.where) ?? [...strongest.keys()];
  const unassigned = chosen.filter((document) => strongest[document] < 0);
  const repeated = members.length > 0 ? repeatedTexts(snapshot, unassigned) : [];
  const listed = (only ? [only - 1] : (kept?.topics.map(({ id }) => id - 1) ?? [...members.keys()])).map(
    describe,
  );
  return {
    ...(kept && { kept: true }),
    ...(members.length > 0 && { unassigned: unassigned.length }),
    ...(repeated.length > 0 && { repeated }),
    topics: listed,
    ...(options.assign && { assignments: assignmentsOf(snapshot, strongest, options) }),
    ...(field && { by: breakDown(field, snapshot.wholeDocuments.keys(), chosen, fitted) }),
    warnings: [...topicWarnings(snapshot, options), ...mixtureWarnings(listed, kept !== undefined)],
  };
}

function assignmentsOf(
  snapshot: Snapshot,
  strongest: Int32Array,
  { where }: FitOptions,
): TopicsResult["assignments"] {
  const ids = snapshot.ids();
  return (documentsMeeting(snapshot, where) ?? [...ids.keys()])
    .map((document) => ({ id: ids[document], topic: strongest[document] + 1 || null }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function compareTopics(
  snapshot: Snapshot,
  counts: readonly number[],
  options: Omit<FitOptions, "count">,
): TopicComparison {
  checkOptions(options, optionNames("where", "threads", "onProgress"));
  if (!Array.isArray(counts) || counts.length === 0)
    throw invalidOption("Give the numbers of topics to compare, as a list.");
  const asked = counts.map((count: number) => ({ ...options, count: wholeNumber("count", count) }));
  const mean = (values: readonly number[]): number =>
    values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
  const warnings = new Set<string>();
  const rows = asked.flatMap((one) => {
    const isUsed = (_: unknown, j: number): boolean => documentTopics(snapshot, one).members[j].length > 0;
    const labels = labelsOf(snapshot, one).filter(isUsed);
    for (const warning of topicWarnings(snapshot, one)) warnings.add(warning);
    return labels.length === 0
      ? []
      : {
          count: topicCount(snapshot, one),
          coherence: mean(labels.map(({ coherence }) => coherence)),
          coverage: mean(labels.map(({ coverage }) => coverage)),
          stability: mean(stabilities(snapshot, one).filter(isUsed)),
        };
  });
  return { counts: [...new Map(rows.map((row) => [row.count, row])).values()], warnings: [...warnings] };
}

export function topicShares(
  snapshot: Snapshot,
  of: string | { readonly text: string },
  options: FitOptions,
): TopicShares {
  checkOptions(options, FIT_OPTIONS);
  const { shares: own, isPoor } =
    typeof of === "object"
      ? sharesOfText(snapshot, checkOptions(of, optionNames("text")).text, options)
      : { shares: row(documentTopics(snapshot, options).shares, snapshot.numberOf(of)), isPoor: false };
  const total = [...own].reduce((sum, share) => sum + share, 0);
  const topics = Array.from(own, (share, j) => ({
    id: j + 1,
    ...nameOf(snapshot, options, j + 1),
    share: share / total,
  }));
  return {
    topics: topics.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share),
    ...(isPoor && { poorFit: true }),
  };
}
