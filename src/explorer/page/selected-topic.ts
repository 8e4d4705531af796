// A refit numbers the topics anew. The selected one is known by its words, so that another never takes its place.
import type { Topic } from "../../index.js";
import { amend } from "./address.js";
import { recall, remember } from "./memory.js";

/** A topic is the same one if it has kept this share of its words. */
const LEAST_SHARED = 0.5;

const wordsOf = ({ terms }: Topic): string[] => [...new Set(terms.flatMap(({ term }) => term.split(/[ -]/)))];

/**
 * The topic that the address selects, if there is such a topic. If that topic now has another number, or is gone, this corrects
 * the address and returns "moved". The view is then shown again.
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
    topic = closest && shared(closest) >= LEAST_SHARED * earlier.words.length ? closest : undefined;
  }
  remember({ topic: topic && { id: topic.id, words: wordsOf(topic) } });
  if (earlier?.id !== id || topic?.id === id) return topic;
  amend({ topic: topic?.id ?? null }, "replaceState");
  return "moved";
}

/** What a view says if the address selects a topic that there is not. */
export function missingTopicNote(query: URLSearchParams, selected: Topic | undefined): string | undefined {
  return query.has("topic") && !selected
    ? `There is no topic ${query.get("topic")}, so all topics are shown.`
    : undefined;
}
