// Recognises non-answers, such as "I don't know", which have no subject. If they were not excluded, a real
// answer that used one of their words in passing would draw them all into its topic.
import type { IndexReader } from "./reader.js";

/** An English text with only these words and stop words, such as "no idea", is taken for a non-answer. */
const WORDS =
  "add answer applicable comment dunno further idea idk know na nil none nope nothing opinion prefer really say sure think unsure";

/**
 * Returns the numbers of the terms that make up non-answers such as "no comment". A text with no other terms
 * gets no topic. The set is empty unless the index is in English.
 */
export function nonAnswerTerms(reader: IndexReader): Set<number> {
  if (reader.analyser.language !== "en") return new Set();
  return new Set(WORDS.split(" ").flatMap((word) => reader.findTerm(reader.analyser.term(word)) ?? []));
}
