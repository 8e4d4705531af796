// Keeps, forgets, merges, splits, adds and names topics. This file only computes the new assignments of
// documents to topics; the write transaction that calls it stores them.
import { fieldNames, foldValue, TOPIC, TOPIC_NAME } from "../corpus/fields.js";
import { documentsMeeting, filterOf, unmetConditions } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, invalidOption, limitExceeded } from "../errors.js";
import { mention } from "../mentions.js";
import {
  hasTooManyMisfits,
  countMisfits,
  type EditedTopics,
  type KeptTopic,
  type KeptTopics,
  POOR_FIT,
  unassignPoorFits,
  TOPIC_ID,
} from "../model/kept-topics.js";
import { assignmentFor, learnTopics, ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { rejectOptions, wholeNumber } from "../options.js";
import { type FitOptions, fittedCount, keptTopicsFor, topicFitter } from "./documents.js";
import { assignmentsByKey } from "./new-text.js";

const MAX_TOPIC_ID = 2000;
const MAX_NAME_LENGTH = 100;
const MIN_ADDED_DOCUMENTS = 5;

/**
 * Changes to the kept topics, which are the topics stored in the index. The changes are applied in the order
 * forget, keep, merge, split, add, name, and either all succeed or none does.
 */
export interface TopicEdit extends Pick<FitOptions, "count" | "where"> {
  /** If true, removes the stored topics and their names from the index. */
  readonly forget?: boolean;
  /**
   * If true, fits topics with `count` and `where`, and stores them in the index. Topics that are already kept
   * are never replaced unless `forget` is also set.
   */
  readonly keep?: boolean;
  /** Lists of topic ids. The topics of each list are merged into one, which takes the list's first id. */
  readonly merge?: readonly (readonly number[])[];
  /** The ids of topics to split in two. The larger part keeps the topic's id and name. */
  readonly split?: readonly number[];
  /**
   * The number of topics to add. They are fitted to the new documents that were left without a topic because
   * unusually many fitted poorly or, with `where`, to the documents that meet it and have no topic. A topic
   * of fewer than five documents is not added.
   */
  readonly add?: number;
  /**
   * New names for topics, keyed by topic id. A name has up to 100 characters, is not just a number, and
   * differs from the other names. An empty string removes a topic's name.
   */
  readonly name?: Readonly<Record<number, string>>;
}

/** The result of `editTopics`: the topics that the index now stores. */
export interface TopicEditReport {
  /** The stored topics, in ascending order of id. The list is empty if there are none. */
  readonly topics: readonly KeptTopic[];
  /** Messages for the user, for example that many documents fit none of the topics. */
  readonly warnings: string[];
}

type Kept = Required<EditedTopics>;

/** Returns the stored topic with this id, or throws INVALID_OPTION if there is none. */
export function keptTopic({ topics }: KeptTopics, id: number): KeptTopic {
  const topic = topics.find((one) => one.id === id);
  if (topic) return topic;
  throw invalidOption(
    `No kept topic has the number ${id}. Theirs are ${topics.map((one) => one.id).join(", ")}.`,
  );
}

/**
 * Trains a naive Bayes classifier on the current assignments, and uses it to reassign, in place, the
 * documents whose keys satisfy `isChosen`.
 */
function reassign(
  { reader }: Snapshot,
  { kept, assignments }: Kept,
  isChosen: (key: number) => boolean,
): void {
  const classifier = learnTopics(reader, assignments, kept.lastId);
  scoreDocuments(
    ownedRows(reader),
    classifier,
    isChosen,
    (key, scores) => (assignments[key] = assignmentFor(scores, classifier)),
  );
}

function keep(snapshot: Snapshot, options: FitOptions, warnings: string[]): Kept {
  const { reader } = snapshot;
  const chosen = documentsMeeting(snapshot, options.where);
  const { strongest, members } = topicFitter(snapshot)(fittedCount(snapshot, options), chosen, options);
  if (members.length === 0)
    throw invalidInput(
      ["There are no topics to keep.", ...unmetConditions(snapshot, options.where)].join(" "),
    );
  const assignments = assignmentsByKey(snapshot, strongest);
  const passes = filterOf(snapshot, options.where);
  const others = new Set(passes && snapshot.wholeDocuments.keys().filter((key) => !passes(key)));
  const kept = {
    topics: members.map((_, j) => ({ id: j + 1 })),
    lastId: members.length,
    firstNewKey: reader.state.nextKey,
    usual: countMisfits(reader, (key) => (others.has(key) ? undefined : assignments[key])),
  };
  if (others.size > 0) {
    // The documents that do not meet `where` took no part in the fit, so they are classified like new
    // documents.
    const isNew = (key: number): boolean => others.has(key);
    reassign(snapshot, { kept, assignments }, isNew);
    if (
      hasTooManyMisfits(
        countMisfits(reader, (key) => (isNew(key) ? assignments[key] : undefined)),
        kept,
      )
    )
      unassignPoorFits(assignments, isNew, warnings);
  }
  return { kept, assignments };
}

function merge({ kept, assignments }: Kept, ids: readonly number[]): Kept {
  if (!Array.isArray(ids) || new Set(ids).size < 2)
    throw invalidOption(`${mention("merge")} needs two or more different topics.`, { option: "merge" });
  const merged = ids.map((id: number) => keptTopic(kept, id));
  const joined = { id: merged[0].id, name: merged.find(({ name }) => name !== undefined)?.name };
  return {
    kept: {
      ...kept,
      topics: kept.topics.flatMap((topic) => {
        if (topic === merged[0]) return joined;
        return merged.includes(topic) ? [] : topic;
      }),
    },
    assignments: assignments.map((own) =>
      ids.includes(own & TOPIC_ID) ? (own & ~TOPIC_ID) | joined.id : own,
    ),
  };
}

/**
 * Fits `count` topics to the documents whose keys satisfy `isChosen`. Returns the document keys of each
 * topic, largest topic first.
 */
function partitionByTopic(
  snapshot: Snapshot,
  isChosen: (key: number) => boolean,
  count: number,
  job: FitOptions,
): number[][] {
  const keys = snapshot.wholeDocuments.keys();
  const documents = [...keys.keys()].filter((document) => isChosen(keys[document]));
  return topicFitter(snapshot)(count, documents, job).members.map((part) =>
    part.map((document) => keys[document]),
  );
}

/** Creates a topic for each list of document keys in `parts`, and assigns those documents to it. */
function withTopics({ kept, assignments }: Kept, parts: readonly number[][]): Kept {
  const added = parts.map((_, j) => ({ id: kept.lastId + 1 + j }));
  const changed = assignments.slice();
  const lastId = kept.lastId + parts.length;
  if (lastId > MAX_TOPIC_ID)
    throw limitExceeded(
      `Kept topics can be numbered up to ${MAX_TOPIC_ID}. Forget them, and keep them anew.`,
    );
  parts.forEach((keys, j) => keys.forEach((key) => (changed[key] = added[j].id)));
  return { kept: { ...kept, topics: [...kept.topics, ...added], lastId }, assignments: changed };
}

function split(snapshot: Snapshot, current: Kept, id: number, job: FitOptions): Kept {
  keptTopic(current.kept, id);
  const parts = partitionByTopic(snapshot, (key) => (current.assignments[key] & TOPIC_ID) === id, 2, job);
  if (parts.length === 2) return withTopics(current, parts.slice(1));
  throw invalidInput(`Topic ${id} cannot be split, since its documents are too few or too alike.`);
}

/**
 * Adds up to `count` topics, fitted to documents that have no topic. Without `where`, only the documents
 * whose topic `unassignPoorFits` removed can change topic, so that figures for earlier documents stay the
 * same.
 */
function add(snapshot: Snapshot, current: Kept, count: number, options: FitOptions): Kept {
  const { assignments } = current;
  const passes = filterOf(snapshot, options.where);
  const isCandidate = (key: number): boolean =>
    passes ? passes(key) && (assignments[key] & TOPIC_ID) === 0 : assignments[key] === POOR_FIT;
  const parts = partitionByTopic(snapshot, isCandidate, count, options).filter(
    ({ length }) => length >= MIN_ADDED_DOCUMENTS,
  );
  if (parts.length > 0) {
    // Some of the candidates for a new topic were merely poor examples of an existing one, so all candidates
    // are classified again among both the existing and the added topics.
    const extended = withTopics(current, parts);
    reassign(snapshot, extended, isCandidate);
    return extended;
  }
  const which = passes ? "that meet the conditions and have no topic" : "that were taken for a new subject";
  throw invalidInput(
    `No topic can be added, since too few of the documents ${which} share their words. ${mention("where")} chooses others, and ${mention("split")} parts a topic that has taken a new subject in.`,
  );
}

/**
 * Applies new names to the kept topics. A name must identify its topic in a `where` condition, so it must be
 * unique and cannot be a number, which would be read as an id.
 */
function rename(kept: KeptTopics, names: Readonly<Record<number, string>>): KeptTopics {
  const given = new Map(Object.entries(names).map(([id, name]) => [keptTopic(kept, Number(id)), name]));
  const topics = kept.topics.map((topic): KeptTopic => {
    if (!given.has(topic)) return topic;
    const typed = given.get(topic);
    const name = typeof typed === "string" ? typed.replace(/\s+/g, " ").trim().toWellFormed() : undefined;
    if (name === undefined || name.length > MAX_NAME_LENGTH || /^\d+$/.test(name))
      throw invalidOption(
        `A topic's name must be a text of up to ${MAX_NAME_LENGTH} characters, and not only a number.`,
      );
    return name === "" ? { id: topic.id } : { id: topic.id, name };
  });
  const taken = new Map<string, number>();
  for (const { id, name } of topics) {
    if (name === undefined) continue;
    if (taken.has(foldValue(name)))
      throw invalidOption(
        `Topics ${taken.get(foldValue(name))} and ${id} cannot both be named ${JSON.stringify(name)}. Merge them, or choose another name.`,
      );
    taken.set(foldValue(name), id);
  }
  return { ...kept, topics };
}

/** Applies an edit to the topics stored in the index, and returns the new topics and assignments to store. */
export function editTopics(
  snapshot: Snapshot,
  edit: TopicEdit & FitOptions,
  warnings: string[],
): EditedTopics {
  const { state, keptTopics: stored } = snapshot.reader;
  let current =
    !edit.forget && stored && state.keptTopics
      ? { kept: state.keptTopics, assignments: stored.assignments }
      : undefined;
  if (!edit.keep)
    rejectOptions(
      edit,
      edit.add === undefined ? ["count", "where"] : ["count"],
      `chooses the topics to keep, and so needs ${mention("keep")}`,
    );
  else if (!current) {
    current = keep(snapshot, edit, warnings);
    const own = fieldNames(snapshot).filter(
      (name) => [TOPIC, TOPIC_NAME].includes(name.toLowerCase()) && !stored,
    );
    warnings.push(
      ...own.map(
        (name) => `While topics are kept, the documents' own field ${name} is called metadata.${name}.`,
      ),
    );
  } else if (!keptTopicsFor(snapshot, edit) || edit.where !== undefined)
    throw invalidOption(
      `The index keeps ${current.kept.topics.length} topics already. To replace them, and lose their numbers and names, add ${mention("forget")}.`,
    );

  const { merge: merges = [], split: splits = [], name: names = {} } = edit;
  if (!Array.isArray(merges) || !Array.isArray(splits) || typeof names !== "object")
    throw invalidOption(
      `${mention("merge")} and ${mention("split")} must be lists, and ${mention("name")} an object.`,
    );
  if (!current) {
    if (merges.length + splits.length + Object.keys(names).length === 0 && edit.add === undefined)
      return { assignments: new Uint16Array() };
    throw invalidOption(`The index keeps no topics yet. Keep them first, with ${mention("keep")}.`);
  }
  for (const ids of merges as number[][]) current = merge(current, ids);
  for (const id of splits as number[]) current = split(snapshot, current, id, edit);
  if (edit.add !== undefined) current = add(snapshot, current, wholeNumber("add", edit.add), edit);
  return { ...current, kept: rename(current.kept, names) };
}
