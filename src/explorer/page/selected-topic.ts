// Tracks the selected topic across refits, which renumber the topics. The topic is recognised by its words,
// so that a different topic with the same number is never shown in its place.
import type { Topic } from "../../index.js";
import { changeQuery } from "./address.js";
import { recall, remember } from "./view-state.js";

/** After a refit, a topic counts as the selected one if it has at least this share of that topic's words. */
const MIN_SHARED_WORDS = 0.5;

const wordsOf = ({ terms }: Topic): string[] => [...new Set(terms.flatMap(({ term }) => term.split(/[ -]/)))];

/**
 * Returns the topic that the URL selects, or undefined if there is none. If a refit has renumbered or removed
 * that topic, this corrects the URL, which shows the view again, and returns "moved".
 */
export function selectedTopic(
  query: URLSearchParams,
  topics: readonly Topic[],
  areKept: boolean,
): Topic | "moved" | undefined {
  const id = Number(query.get("topic") ?? NaN);
  const earlier = recall().topic;
  let topic = topics.find((one) => one.id === id);
  if (earlier?.id === id && !areKept) {
    const shared = (one: Topic): number => wordsOf(one).filter((word) => earlier.words.includes(word)).length;
    const [closest] = topics.toSorted(
      (a, b) => shared(b) - shared(a) || Number(b.id === id) - Number(a.id === id),
    );
    topic = closest && shared(closest) >= MIN_SHARED_WORDS * earlier.words.length ? closest : undefined;
  }
  remember({ topic: topic && { id: topic.id, words: wordsOf(topic) } });
  if (earlier?.id !== id || topic?.id === id) return topic;
  changeQuery({ topic: topic?.id ?? null }, "replaceState");
  return "moved";
}

/** Returns the message to show if the URL selects a topic that does not exist. */
export function missingTopicNote(query: URLSearchParams, selected: Topic | undefined): string | undefined {
  return query.has("topic") && !selected
    ? `There is no topic ${query.get("topic")}, so all topics are shown.`
    : undefined;
}
