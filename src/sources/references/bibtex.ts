// BibTeX as databases and people write it. A fault in one value costs no other field or entry.
import { countLineFeeds } from "../lines.js";

export interface BibEntry {
  readonly type: string;
  readonly key: string;
  /** By their names in lower case, and still in TeX. */
  readonly fields: Map<string, string>;
  readonly line: number;
  /** The characters that it takes in the file. */
  readonly length: number;
}

/** An entry starts a line, or follows the brace that ends another. */
const ENTRY = /(?<=(?:^|\},?)[ \t\ufeff]{0,20})@([a-z]{1,30})[ \t]*[{(]/gim;
const KEY = /\s*([^,=]*)(?:,|$)/y;
const FIELD = /[\s,]*(?:%.*\n\s{0,80})?([a-z][^=,{}"\n]{0,60}?)\s*=\s*/iy;
const SKIPPED = /[\s,]*(?:%.*|[^,\n]*)/y;
/** A brace that another field follows is a stray one. */
const END = /[\s,]*[})](?!,\s*[a-z][\w-]{0,40}\s*=)/iy;
const BARE = /[^\s,#{}()"]*/y;
const JOIN = /\s*#\s*/y;
/** What follows a sound value, and where one with a stray brace or quote is taken to end. */
const AFTER_VALUE = /[ \t]*(?:[,#%\n]|[})]\s*(?:$|[,\n%])|$)/y;
const NEXT_FIELD = /[}"],\s*[a-z][\w -]{0,40}=\s*[{"\d]|[}"]?\n[ \t]*[a-z][\w-]{0,40}\s*=/gi;

/** An abbreviation can be made of others, and so could grow without end. */
const LONGEST_STRING = 2000;

/** The entries of a file, with the abbreviations of its `@string`s spelt out. */
export function* bibEntries(text: string): Generator<BibEntry> {
  const strings = new Map<string, string>();
  const starts = text.matchAll(ENTRY);
  let line = 1;
  let counted = 0;
  for (let start = starts.next().value, next; start; start = next) {
    next = starts.next().value;
    const type = start[1].toLowerCase();
    const body = text.slice(start.index + start[0].length, next?.index);
    line += countLineFeeds(text, counted, (counted = start.index));
    if (type === "comment" || type === "preamble") continue;
    const scanner = new Scanner(body, strings);
    const key = type === "string" ? "" : (scanner.take(KEY)?.[1].trim() ?? "");
    const fields = scanner.fields();
    if (type === "string")
      for (const [name, value] of fields) strings.set(name, value.slice(0, LONGEST_STRING));
    else if (fields.size > 0) yield { type, key, fields, line, length: start[0].length + scanner.at };
  }
}

/** What an entry inherits from the journal or the book that its `crossref` names. */
const INHERITED = ["year", "date", "journal", "journaltitle", "booktitle"];

/** By their keys in lower case, the fields that entries hand down. */
export function crossReferenced(text: string): Map<string, [name: string, value: string][]> {
  if (!/\bcrossref\s*=/i.test(text)) return new Map();
  return new Map(
    Array.from(bibEntries(text), ({ key, fields }) => [
      key.toLowerCase(),
      [...fields].filter(([name]) => INHERITED.includes(name)),
    ]),
  );
}

class Scanner {
  at: number = 0;
  /** Once a value has run to the end of the entry, no later one is followed that far. */
  #isBroken: boolean = false;
  readonly #text: string;
  readonly #strings: ReadonlyMap<string, string>;

  constructor(text: string, strings: ReadonlyMap<string, string>) {
    this.#text = text;
    this.#strings = strings;
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.#text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  fields(): Map<string, string> {
    const fields = new Map<string, string>();
    while (this.at < this.#text.length) {
      const name = this.take(FIELD)?.[1].toLowerCase();
      if (name !== undefined) {
        let value = this.#piece();
        while (this.take(JOIN)) value += this.#piece();
        fields.set(name, fields.has(name) ? `${fields.get(name)}; ${value}` : value);
      } else if (this.take(END)) break;
      else this.take(SKIPPED);
    }
    return fields;
  }

  #piece(): string {
    const text = this.#text;
    const start = this.at;
    if (text[start] !== "{" && text[start] !== '"') {
      const word = this.take(BARE)?.[0] ?? "";
      return this.#strings.get(word.toLowerCase()) ?? word;
    }
    const end = this.#closing() ?? this.#guessedEnd();
    this.at = Math.max(start, end) + 1;
    return text.slice(start + 1, end);
  }

  #closing(): number | undefined {
    const text = this.#text;
    const closer = this.#text[this.at] === "{" ? "}" : '"';
    for (let at = this.at + 1, depth = 0; at < text.length && !this.#isBroken; at++) {
      if (text[at] === "\\") at++;
      else if (text[at] === closer && depth === 0) {
        AFTER_VALUE.lastIndex = at + 1;
        // The brace that ends the entry is no value's.
        if (AFTER_VALUE.test(text) && !(closer === "}" && text.slice(at + 1, at + 200).trim() === ""))
          return at;
      } else if (text[at] === "{") depth++;
      else if (text[at] === "}" && depth > 0) depth--;
    }
    this.#isBroken = true;
    return undefined;
  }

  #guessedEnd(): number {
    NEXT_FIELD.lastIndex = this.at + 1;
    const next = NEXT_FIELD.exec(this.#text)?.index;
    return next ?? this.#text.trimEnd().replace(/(?:[}"],?\s{0,20})?[})]$/, "").length;
  }
}
