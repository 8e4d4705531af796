// Keeps, forgets, merges, splits, adds and names topics. This works out the new assignments, and the write that calls it stores them.
import { fieldNames, plain, TOPIC, TOPIC_NAME } from "../corpus/fields.js";
import { documentsMeeting, filterOf, unmetConditions } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, invalidOption, pastLimit } from "../errors.js";
import { mention } from "../mentions.js";
import {
  areRemarkable,
  countMisfits,
  type EditedTopics,
  type KeptTopic,
  type KeptTopics,
  POOR_FIT,
  setNewSubjectApart,
  TOPIC_ID,
} from "../model/kept-topics.js";
import { assignmentFor, learnTopics, ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { refuse, wholeNumber } from "../options.js";
import { type FitOptions, fittedCount, keptFor, topicFitter } from "./documents.js";
import { assignmentsByKey } from "./new-text.js";

const MOST_IDS = 2000;
const LONGEST_NAME = 100;
const LEAST_ADDED_DOCUMENTS = 5;

/** The changes are made in this order, all together or not at all. */
export interface TopicEdit extends Pick<FitOptions, "count" | "where"> {
  /** The kept topics are dropped, with their names. */
  readonly forget?: boolean;
  /** The topics that `count` and `where` give are stored in the index. Topics that are kept already stay as they are. */
  readonly keep?: boolean;
  /** The topics of each list become one, which has the id of the first. */
  readonly merge?: readonly (readonly number[])[];
  /** Each of these topics is parted in two. The larger part keeps its id and its name. */
  readonly split?: readonly number[];
  /** So many topics are added. They are fitted to the documents on a new subject, or to those with no topic that meet `where`. */
  readonly add?: number;
  /** Topics get these names, by their ids. An empty name removes the one that a topic has. */
  readonly name?: Readonly<Record<number, string>>;
}

export interface TopicEditReport {
  /** These are the kept topics as they now are. */
  readonly topics: readonly KeptTopic[];
  readonly warnings: string[];
}

type Kept = Required<EditedTopics>;

export function keptTopic({ topics }: KeptTopics, id: number): KeptTopic {
  const topic = topics.find((one) => one.id === id);
  if (topic) return topic;
  throw invalidOption(
    `No kept topic has the number ${id}. Theirs are ${topics.map((one) => one.id).join(", ")}.`,
  );
}

/** Learns a classifier from the assignments, and lets it change those of some keys. */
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
    // The documents that the conditions have left out are assigned as new ones are.
    const isNew = (key: number): boolean => others.has(key);
    reassign(snapshot, { kept, assignments }, isNew);
    if (
      areRemarkable(
        countMisfits(reader, (key) => (isNew(key) ? assignments[key] : undefined)),
        kept,
      )
    )
      setNewSubjectApart(assignments, isNew, warnings);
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
      topics: kept.topics.flatMap((topic) =>
        topic === merged[0] ? joined : merged.includes(topic) ? [] : topic,
      ),
    },
    assignments: assignments.map((own) =>
      ids.includes(own & TOPIC_ID) ? (own & ~TOPIC_ID) | joined.id : own,
    ),
  };
}

/** Fits topics to the documents with some keys. Returns the keys of each, the largest topic first. */
function partsOf(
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

/** Gives each list of keys a new topic. */
function withTopics({ kept, assignments }: Kept, parts: readonly number[][]): Kept {
  const added = parts.map((_, j) => ({ id: kept.lastId + 1 + j }));
  const changed = assignments.slice();
  const lastId = kept.lastId + parts.length;
  if (lastId > MOST_IDS)
    throw pastLimit(`Kept topics can be numbered up to ${MOST_IDS}. Forget them, and keep them anew.`);
  parts.forEach((keys, j) => keys.forEach((key) => (changed[key] = added[j].id)));
  return { kept: { ...kept, topics: [...kept.topics, ...added], lastId }, assignments: changed };
}

function split(snapshot: Snapshot, current: Kept, id: number, job: FitOptions): Kept {
  keptTopic(current.kept, id);
  const parts = partsOf(snapshot, (key) => (current.assignments[key] & TOPIC_ID) === id, 2, job);
  if (parts.length === 2) return withTopics(current, parts.slice(1));
  throw invalidInput(`Topic ${id} cannot be split, since its documents are too few or too alike.`);
}

/** Without conditions, only the documents that were taken for a new subject can change, so earlier figures stay as they are. */
function add(snapshot: Snapshot, current: Kept, count: number, options: FitOptions): Kept {
  const { assignments } = current;
  const passes = filterOf(snapshot, options.where);
  const isFree = (key: number): boolean =>
    passes ? passes(key) && (assignments[key] & TOPIC_ID) === 0 : assignments[key] === POOR_FIT;
  const parts = partsOf(snapshot, isFree, count, options).filter(
    ({ length }) => length >= LEAST_ADDED_DOCUMENTS,
  );
  if (parts.length > 0) {
    // Some of these documents were only poor examples of the old topics, and now go to those.
    const extended = withTopics(current, parts);
    reassign(snapshot, extended, isFree);
    return extended;
  }
  const which = passes ? "that meet the conditions and have no topic" : "that were taken for a new subject";
  throw invalidInput(
    `No topic can be added, since too few of the documents ${which} share their words. ${mention("where")} chooses others, and ${mention("split")} parts a topic that has taken a new subject in.`,
  );
}

/** A name must tell its topic from the others in a condition, where a number means an id. */
function rename(kept: KeptTopics, names: Readonly<Record<number, string>>): KeptTopics {
  const given = new Map(Object.entries(names).map(([id, name]) => [keptTopic(kept, Number(id)), name]));
  const topics = kept.topics.map((topic): KeptTopic => {
    if (!given.has(topic)) return topic;
    const typed = given.get(topic);
    const name = typeof typed === "string" ? typed.replace(/\s+/g, " ").trim().toWellFormed() : undefined;
    if (name === undefined || name.length > LONGEST_NAME || /^\d+$/.test(name))
      throw invalidOption(
        `A topic's name must be a text of up to ${LONGEST_NAME} characters, and not only a number.`,
      );
    return name === "" ? { id: topic.id } : { id: topic.id, name };
  });
  const taken = new Map<string, number>();
  for (const { id, name } of topics) {
    if (name === undefined) continue;
    if (taken.has(plain(name)))
      throw invalidOption(
        `Topics ${taken.get(plain(name))} and ${id} cannot both be named ${JSON.stringify(name)}. Merge them, or choose another name.`,
      );
    taken.set(plain(name), id);
  }
  return { ...kept, topics };
}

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
    refuse(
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
  } else if (!keptFor(snapshot, edit) || edit.where !== undefined)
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
