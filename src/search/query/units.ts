import { spelling } from "../../text/folding.js";
import { closedSpelling, namesIn } from "../../text/names.js";
import { Splitter } from "../../text/splitter.js";

const LONGEST_NAME = 3;

/** A word, or a name with its words, as typed. */
export interface Unit {
  readonly name: string | undefined;
  readonly words: string[];
  readonly end: number;
}

export function unitsOf(text: string): Unit[] {
  const units: Unit[] = [];
  const names = namesIn(text);
  for (let splitter = new Splitter(text), next = 0; splitter.next();) {
    const { start, end } = splitter;
    const word = text.slice(start, end);
    const last = units.at(-1);
    if (last?.name !== undefined && start < last.end) last.words.push(word);
    else if (names[next]?.[0] <= start)
      units.push({ name: text.slice(...names[next]), words: [word], end: names[next++][1] });
    else units.push({ name: undefined, words: [word], end });
  }
  return units;
}

/**
 * The spellings of a query's words that are names: those in a name in code, those with a digit, and those that have a capital
 * where an ordinary word would not. Two or three words that all have one are a name, and more are a title.
 */
export function namesAmong(units: readonly Unit[], text: string): Set<string> {
  const capitalsTell = units.some(({ words: [word] }) => /^\p{Ll}/u.test(word));
  const isOneName = units.length > 1 && units.length <= LONGEST_NAME && !capitalsTell && /\p{Ll}/u.test(text);
  const names = units.flatMap(({ name, words, end }, i) => {
    if (isOneName || (name !== undefined && closedSpelling(name) === undefined)) return words;
    const opensSentence = i === 0 || /[.!?]/.test(text.slice(units[i - 1].end, end));
    return words.filter(
      (word) => /\d|\p{Ll}\p{Lu}/u.test(word) || (capitalsTell && !opensSentence && /^\p{Lu}/u.test(word)),
    );
  });
  return new Set(names.map(spelling));
}
