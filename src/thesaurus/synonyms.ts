// A user's own synonyms, in Solr's format. "tv, television" makes each stand for the other. "tv => television" lets a query
// for the first also find the second. An entry may have several words, and a backslash keeps a comma or an arrow in it.
import { invalidInput } from "../errors.js";

/** A query that has one of the first entries also finds each of the second. */
export type SynonymRule = readonly [from: readonly string[], to: readonly string[]];

function entriesOf(side: string): string[] {
  return side
    .split(/(?<!\\),/)
    .map((entry) => entry.replace(/\\(.)/g, "$1").trim().toLowerCase())
    .filter(Boolean);
}

/** `name` says in a message where the lines are from. */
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
