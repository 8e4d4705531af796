// A non-answer, such as "I don't know", is about nothing. Some other answer will use its word in passing, and would draw
// every such text into its topic.
import type { IndexReader } from "./reader.js";

/** Beside stop words, an English non-answer has only these. */
const WORDS =
  "add answer applicable comment dunno further idea idk know na nil none nope nothing opinion prefer really say sure think unsure";

/** A text that has no other terms than these gets no topic. */
export function nonAnswerTerms(reader: IndexReader): Set<number> {
  if (reader.analyser.language !== "en") return new Set();
  return new Set(WORDS.split(" ").flatMap((word) => reader.findTerm(reader.analyser.term(word)) ?? []));
}
