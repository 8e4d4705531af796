// A tolerant BibTeX parser, for files as databases and people write them. A syntax error in one value does
// not lose any other field or entry.
import { countLineFeeds } from "../lines.js";

export interface BibEntry {
  readonly type: string;
  readonly key: string;
  /** The entry's fields, keyed by lower-case name. The values are still in TeX. */
  readonly fields: Map<string, string>;
  readonly line: number;
  /** The number of characters that the entry takes in the file. */
  readonly length: number;
}

/**
 * Matches the start of an entry, such as `@article{`, at the start of a line or after the brace that ends
 * another.
 */
const ENTRY = /(?<=(?:^|\},?)[ \t\ufeff]{0,20})@([a-z]{1,30})[ \t]*[{(]/gim;
/** Matches an entry's citation key and the comma after it, such as `smith2020,`. */
const KEY = /\s*([^,=]*)(?:,|$)/y;
/** Matches a field's name and its equals sign, such as `title = `, after any commas or comment line. */
const FIELD = /[\s,]*(?:%.*\n\s{0,80})?([a-z][^=,{}"\n]{0,60}?)\s*=\s*/iy;
/**
 * Matches text that is not a field, to recover from an error: a `% comment`, or all up to the next comma or
 * line end.
 */
const SKIPPED = /[\s,]*(?:%.*|[^,\n]*)/y;
/** Matches the `}` or `)` that ends an entry, but not a stray one before a field, as in `}, year =`. */
const END = /[\s,]*[})](?!,\s*[a-z][\w-]{0,40}\s*=)/iy;
/** Matches a value without braces or quotes: a number, or the name of a `@string`, such as `2020` or `jan`. */
const BARE = /[^\s,#{}()"]*/y;
/** Matches the `#` that concatenates two parts of a value, as in `jan # " 1"`. */
const JOIN = /\s*#\s*/y;
/** Matches what may follow a well-formed value: a comma, `#`, a comment, a line end, or the end of the entry. */
const AFTER_VALUE = /[ \t]*(?:[,#%\n]|[})]\s*(?:$|[,\n%])|$)/y;
/**
 * Matches the boundary before the next field, such as `}, year = 2`. A value with a stray brace or quote is
 * taken to end there.
 */
const NEXT_FIELD = /[}"],\s*[a-z][\w -]{0,40}=\s*[{"\d]|[}"]?\n[ \t]*[a-z][\w-]{0,40}\s*=/gi;

/**
 * The maximum length of a `@string` abbreviation. One can be built from others, and so could grow
 * exponentially.
 */
const MAX_STRING_LENGTH = 2000;

/** Parses the entries of a BibTeX file, and expands the abbreviations that its `@string` entries define. */
export function* bibEntries(text: string): Generator<BibEntry> {
  const strings = new Map<string, string>();
  const starts = text.matchAll(ENTRY);
  let line = 1;
  let counted = 0;
  for (let start = starts.next().value, next; start; start = next) {
    next = starts.next().value;
    const type = start[1].toLowerCase();
    const body = text.slice(start.index + start[0].length, next?.index);
    line += countLineFeeds(text, counted, start.index);
    counted = start.index;
    if (type === "comment" || type === "preamble") continue;
    const scanner = new Scanner(body, strings);
    const key = type === "string" ? "" : (scanner.take(KEY)?.[1].trim() ?? "");
    const fields = scanner.fields();
    if (type === "string")
      for (const [name, value] of fields) strings.set(name, value.slice(0, MAX_STRING_LENGTH));
    else if (fields.size > 0) yield { type, key, fields, line, length: start[0].length + scanner.at };
  }
}

/** The fields that an entry inherits from the journal or the book that its `crossref` field names. */
const INHERITED = ["year", "date", "journal", "journaltitle", "booktitle"];

/**
 * Maps each entry's lower-case citation key to the fields that another entry can inherit from it through
 * `crossref`. The map is empty if the file has no `crossref`.
 */
export function inheritableFields(text: string): Map<string, [name: string, value: string][]> {
  if (!/\bcrossref\s*=/i.test(text)) return new Map();
  return new Map(
    Array.from(bibEntries(text), ({ key, fields }) => [
      key.toLowerCase(),
      [...fields].filter(([name]) => INHERITED.includes(name)),
    ]),
  );
}

/** Scans the body of one BibTeX entry. */
class Scanner {
  at: number = 0;
  /**
   * True once a value has run to the end of the entry without closing. Later values are then not scanned for
   * their closing delimiter, which keeps the time linear.
   */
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
        let value = this.#valuePart();
        while (this.take(JOIN)) value += this.#valuePart();
        fields.set(name, fields.has(name) ? `${fields.get(name)}; ${value}` : value);
      } else if (this.take(END)) break;
      else this.take(SKIPPED);
    }
    return fields;
  }

  /** Consumes one part of a value: text in braces or quotes, a number, or an abbreviation, which is expanded. */
  #valuePart(): string {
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

  /** Returns the offset of the brace or quote that closes the current value, or undefined if there is none. */
  #closing(): number | undefined {
    const text = this.#text;
    const closer = this.#text[this.at] === "{" ? "}" : '"';
    for (let at = this.at + 1, depth = 0; at < text.length && !this.#isBroken; at++) {
      if (text[at] === "\\") at++;
      else if (text[at] === closer && depth === 0) {
        AFTER_VALUE.lastIndex = at + 1;
        // A brace with nothing after it closes the entry, and not the value.
        if (AFTER_VALUE.test(text) && !(closer === "}" && text.slice(at + 1, at + 200).trim() === ""))
          return at;
      } else if (text[at] === "{") depth++;
      else if (text[at] === "}" && depth > 0) depth--;
    }
    this.#isBroken = true;
    return undefined;
  }

  /** Guesses where an unclosed value ends: before the next field, or else at the end of the entry. */
  #guessedEnd(): number {
    NEXT_FIELD.lastIndex = this.at + 1;
    const next = NEXT_FIELD.exec(this.#text)?.index;
    return next ?? this.#text.trimEnd().replace(/(?:[}"],?\s{0,20})?[})]$/, "").length;
  }
}
