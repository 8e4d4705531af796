import { namesIn } from "../../text/names.js";
import { Splitter } from "../../text/splitter.js";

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
    const [word, last] = [text.slice(start, end), units.at(-1)];
    if (last?.name !== undefined && start < last.end) last.words.push(word);
    else if (names[next]?.[0] <= start)
      units.push({ name: text.slice(...names[next]), words: [word], end: names[next++][1] });
    else units.push({ name: undefined, words: [word], end });
  }
  return units;
}
