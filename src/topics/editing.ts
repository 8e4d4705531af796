// Keeps, forgets, merges, splits, adds and names topics. This works out the new assignments, and the write that calls it stores them.
import { fieldNames, plain, TOPIC, TOPIC_NAME } from "../corpus/fields.js";
import { documentsMeeting, unmetConditions } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { invalidInput, invalidOption, pastLimit } from "../errors.js";
import { mention } from "../mentions.js";
import {
  countMisfits,
  type EditedTopics,
  type KeptTopic,
  type KeptTopics,
  TOPIC_ID,
} from "../model/kept-topics.js";
import { assignmentFor, learnTopics, ownedRows, scoreDocuments } from "../model/topic-classifier.js";
import { refuse, wholeNumber } from "../options.js";
import { type FitOptions, fittedCount, keptFor, topicFitter } from "./documents.js";
import { assignmentsByKey } from "./new-text.js";

const MOST_IDS = 2000;
const LONGEST_NAME = 100;

/** The changes are made in this order, all together or not at all. */
export interface TopicEdit extends FitOptions {
  /** The kept topics are dropped, with their names. */
  readonly forget?: boolean;
  /** The topics that `count` and `where` give are stored in the index. Topics that are kept already stay as they are. */
  readonly keep?: boolean;
  /** The topics of each list become one, which has the id of the first. */
  readonly merge?: readonly (readonly number[])[];
  /** Each of these topics is parted in two. The larger part keeps its id and its name. */
  readonly split?: readonly number[];
  /** So many topics are fitted to the documents that have none, and are added. */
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

function keep(snapshot: Snapshot, options: FitOptions): Kept {
  const { reader } = snapshot;
  const chosen = documentsMeeting(snapshot, options.where);
  const { strongest, members } = topicFitter(snapshot)(fittedCount(snapshot, options), chosen, options);
  if (members.length === 0)
    throw invalidInput(
      ["There are no topics to keep.", ...unmetConditions(snapshot, options.where)].join(" "),
    );
  const assignments = assignmentsByKey(snapshot, strongest);
  if (chosen) {
    // The documents that the conditions have left out are assigned as new ones are.
    const [keys, classifier] = [
      snapshot.wholeDocuments.keys(),
      learnTopics(reader, assignments, members.length),
    ];
    const fitted = new Set(chosen.map((document) => keys[document]));
    scoreDocuments(
      ownedRows(reader),
      classifier,
      (key) => !fitted.has(key),
      (key, scores) => (assignments[key] = assignmentFor(scores, classifier)),
    );
  }
  const kept = {
    topics: members.map((_, j) => ({ id: j + 1 })),
    lastId: members.length,
    firstNewKey: reader.state.nextKey,
    usual: countMisfits(reader, (key) => assignments[key] & TOPIC_ID),
  };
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

/** Fits topics to the documents of one topic, or to those that have none (0). The largest part of a real topic keeps its id. */
function divide(
  snapshot: Snapshot,
  { kept, assignments }: Kept,
  id: number,
  count: number,
  options: FitOptions,
): Kept {
  if (kept.lastId + count > MOST_IDS)
    throw pastLimit(`Kept topics can be numbered up to ${MOST_IDS}. Forget them, and keep them anew.`);
  const keys = snapshot.wholeDocuments.keys();
  const documents = [...keys.keys()].filter((document) => (assignments[keys[document]] & TOPIC_ID) === id);
  const { members } = topicFitter(snapshot)(count, documents, options);
  let { lastId } = kept;
  const ids = members.map((_, j) => (j === 0 && id > 0 ? id : ++lastId));
  if (lastId === kept.lastId)
    throw invalidInput(
      id > 0
        ? `Topic ${id} cannot be split, since its documents are too few or too alike.`
        : "No topic can be added, since the documents that have none share too few words.",
    );
  const parted = assignments.slice();
  members.forEach((part, j) => part.forEach((document) => (parted[keys[document]] = ids[j])));
  const added = ids.filter((own) => own !== id).map((own) => ({ id: own }));
  return { kept: { ...kept, topics: [...kept.topics, ...added], lastId }, assignments: parted };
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

export function editTopics(snapshot: Snapshot, edit: TopicEdit, warnings: string[]): EditedTopics {
  const { state, keptTopics: stored } = snapshot.reader;
  let current =
    !edit.forget && stored && state.keptTopics
      ? { kept: state.keptTopics, assignments: stored.assignments }
      : undefined;
  if (!edit.keep)
    refuse(edit, ["count", "where"], `chooses the topics to keep, and so needs ${mention("keep")}`);
  else if (!current) {
    current = keep(snapshot, edit);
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
  for (const id of splits as number[])
    current = divide(snapshot, current, keptTopic(current.kept, id).id, 2, edit);
  if (edit.add !== undefined) current = divide(snapshot, current, 0, wholeNumber("add", edit.add), edit);
  return { ...current, kept: rename(current.kept, names) };
}
