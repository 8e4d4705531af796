import { spelling } from "../../text/folding.js";
import { closedSpelling, namesIn } from "../../text/names.js";
import { Splitter } from "../../text/splitter.js";

/** The maximum number of capitalised words that a query can have and still be taken as one proper name. */
const MAX_NAME_WORDS = 3;

/** One unit of a query as it was typed: a single word, or a name such as `os.path` with the words inside it. */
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
    else if (names[next]?.[0] <= start) {
      units.push({ name: text.slice(...names[next]), words: [word], end: names[next][1] });
      next++;
    } else units.push({ name: undefined, words: [word], end });
  }
  return units;
}

/**
 * Returns the spellings of a query's words that are names: those inside an identifier, those with a digit,
 * and those with a capital where an ordinary word would have none. A query whose words are all capitalised is
 * one name if it has two or three words. A longer one is taken to be in title case, so its capitals show
 * nothing.
 */
export function namesAmong(units: readonly Unit[], text: string): Set<string> {
  const hasLowerCaseWord = units.some(({ words: [word] }) => /^\p{Ll}/u.test(word));
  const isOneName =
    units.length > 1 && units.length <= MAX_NAME_WORDS && !hasLowerCaseWord && /\p{Ll}/u.test(text);
  const names = units.flatMap(({ name, words, end }, i) => {
    if (isOneName || (name !== undefined && closedSpelling(name) === undefined)) return words;
    const opensSentence = i === 0 || /[.!?]/.test(text.slice(units[i - 1].end, end));
    return words.filter(
      (word) =>
        /\d|\p{Ll}\p{Lu}/u.test(word) || (hasLowerCaseWord && !opensSentence && /^\p{Lu}/u.test(word)),
    );
  });
  return new Set(names.map(spelling));
}
