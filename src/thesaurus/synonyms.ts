// Parses a user's synonyms in Solr's format. "tv, television" lets each entry match the other, and "tv =>
// television" lets a query for the first also match the second. An entry may have several words, and a
// backslash escapes a comma or an arrow.
import { invalidInput } from "../errors.js";

/** A synonym rule: a query that contains any entry of `from` also matches every entry of `to`. */
export type SynonymRule = readonly [from: readonly string[], to: readonly string[]];

function entriesOf(side: string): string[] {
  return side
    .split(/(?<!\\),/)
    .map((entry) => entry.replace(/\\(.)/g, "$1").trim().toLowerCase())
    .filter(Boolean);
}

/** Parses the lines of a synonym list, and throws if one is malformed. `name` identifies the list in errors. */
export function parseSynonyms(lines: readonly string[], name: string): SynonymRule[] {
  return lines.flatMap((line, at): SynonymRule[] => {
    if (/^[\s,]*(?:#|$)/.test(line)) return [];
    const [from, to = from, ...more] = line
      .replace(/\s#\s.*/s, "")
      .split(/(?<!\\)=>/)
      .map(entriesOf);
    const isJson = /^\s*[[{"]/.test(line);
    if (!isJson && more.length === 0 && from.length > 0 && to.length > (to === from ? 1 : 0))
      return [[from, to]];
    throw invalidInput(
      `${name}, line ${at + 1}: ${JSON.stringify(line.slice(0, 60))} is no rule for synonyms. Write "tv, television", or "tv => television" for one direction only.`,
    );
  });
}
