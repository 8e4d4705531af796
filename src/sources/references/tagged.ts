// Reads the tagged bibliographic formats: RIS, MEDLINE, Web of Science plain text and EndNote. In all of
// them, a line either starts with a tag or continues the previous line.
import { appendTo } from "../../arrays.js";
import { checkRecordLength, type Lines } from "../lines.js";
import type { RawRecord } from "../records/types.js";
import { type Dialect, toReference } from "./reference.js";

const tags = (list: string): string[] => list.split(" ");

interface TaggedDialect extends Dialect {
  /** Matches a tagged line, such as `TI  - Sleep` in RIS, and captures the tag and its value. */
  readonly line: RegExp;
  /** Matches text that identifies this format, such as `PMID- 1` in MEDLINE. */
  readonly signature: RegExp;
  /**
   * The tag that opens a record. When it occurs again, a new record starts. So does a repeat of the file's
   * first tag after an empty line or an end tag.
   */
  readonly opener: string;
  /** The tags for which each continuation line is a separate item, as in a list with one author to a line. */
  readonly lists: readonly string[];
}

// prettier-ignore
export const WEB_OF_SCIENCE: TaggedDialect = {
  line: /^([A-Z][A-Z\d])(?:\s(.*))?$/i, signature: /^(?:PT\s\w{1,12}|VR\s1\.0) *\n[A-Z][A-Z\d][^\S\n].*\n(?:.*\n){1,20000}?ER *$/im,
  opener: "PT", lists: tags("AU AF BA BF BE CA GP CR C1"),
  id: "UT", title: tags("TI"), abstract: tags("AB"), authors: tags("AF AU CA GP"), year: tags("PY EY EA"),
  journal: tags("SO"), doi: tags("DI D2"), keywords: tags("DE ID"),
};

// prettier-ignore
const RIS: TaggedDialect = {
  line: /^ ?([A-Z][A-Z\d])\s{1,3}[-–](?:\s(.*))?$/i, signature: /^ ?TY\s{1,3}[-–]\s/im,
  opener: "TY", lists: tags("KW AU A1 A2 UR"),
  id: "doi", title: tags("TI T1 CT BT ST"), abstract: tags("AB N2"), authors: tags("AU A1"), year: tags("PY Y1 DA"),
  journal: tags("JF T2 JO JA J2"), doi: tags("DO DI M3 UR L1 L2 L3"), keywords: tags("KW"),
};

// prettier-ignore
const MEDLINE: TaggedDialect = {
  line: /^([A-Z][A-Z\d]{1,3})\s{0,2}[-–](?:\s(.*))?$/i, signature: /^PMID[-–]\s?\d/im,
  opener: "PMID", lists: [],
  id: "PMID", title: tags("TI BTI TT"), abstract: tags("AB OAB"), authors: tags("FAU AU CN"), year: tags("DP DEP"),
  journal: tags("JT TA"), doi: tags("LID AID"), keywords: tags("OT MH"),
};

// prettier-ignore
const ENDNOTE: TaggedDialect = {
  line: /^(%\S)(?:\s(.*))?$/, signature: /^%0 \p{L}.*\n%\S /mu,
  opener: "%0", lists: tags("%K"),
  id: "doi", title: tags("%T"), abstract: tags("%X"), authors: tags("%A"), year: tags("%D %8"),
  journal: tags("%J %B"), doi: tags("%R %U"), keywords: tags("%K"),
};

/**
 * Detects the tagged format of a text: the one whose signature occurs first. Returns undefined if none
 * occurs.
 */
export function taggedDialect(head: string): TaggedDialect | undefined {
  return [RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE]
    .map((dialect) => ({ dialect, at: head.slice(0, 2 ** 18).search(dialect.signature) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.dialect;
}

/** The tag that ends a record in RIS and Web of Science. */
const END = "ER";
/** The tags of a Web of Science file's header and footer, which belong to no record. */
const FILE_TAGS = tags("FN VR EF");

/** Parses the lines of a RIS, MEDLINE, Web of Science or EndNote export into records, batch by batch. */
export class TaggedReader {
  readonly #dialect: TaggedDialect;
  readonly #name: string;
  readonly #onOutside: ((line: string) => void) | undefined;
  #firstTag: string | undefined;
  #open: { values: Map<string, string[]>; line: number; length: number; tag: string } | undefined;
  #isAfterEmptyLine: boolean = false;
  /**
   * True if the current record's end tag has been read. The record stays open, because Ovid writes more of
   * its tags after that.
   */
  #hasEnded: boolean = false;

  /**
   * `onOutside` is called with each line that belongs to no record, such as a file header or a record's
   * number.
   */
  constructor(dialect: TaggedDialect, name: string, onOutside?: (line: string) => void) {
    this.#onOutside = onOutside;
    this.#dialect = dialect;
    this.#name = name;
  }

  /** Reads a batch of lines, and returns the records that they complete. */
  push({ lines, first }: Lines): RawRecord[] {
    // Exports that were concatenated into one file each start with a byte-order mark.
    return lines.flatMap((raw, at) => this.#read(raw.replace(/^\ufeff/, "").trimEnd(), first + at));
  }

  end(): RawRecord[] {
    const open = this.#open;
    this.#open = undefined;
    this.#hasEnded = false;
    if (!open) return [];
    for (const [tag, items] of open.values)
      open.values.set(tag, items.map((item) => item.replace(/\s+/g, " ").trim()).filter(Boolean));
    return [{ fields: toReference(open.values, this.#dialect), line: open.line }];
  }

  #read(raw: string, line: number): RawRecord[] {
    const wasAfterEmptyLine = this.#isAfterEmptyLine;
    this.#isAfterEmptyLine = raw === "";
    if (this.#isAfterEmptyLine) return [];
    const [, rawTag, value = ""] = this.#dialect.line.exec(raw) ?? [];
    const tag = rawTag?.toUpperCase();
    // In a file whose tags are in capitals, a line that starts with a short word such as "In" is text, and
    // not a tag.
    const isTag =
      rawTag === tag || (this.#firstTag ? /[a-z]/.test(this.#firstTag) : tag === this.#dialect.opener);
    if (tag === undefined || !isTag) return this.#readUntagged(raw, wasAfterEmptyLine);
    if (tag === END) {
      this.#hasEnded = this.#open !== undefined;
      return [];
    }
    if (this.#dialect === WEB_OF_SCIENCE && FILE_TAGS.includes(tag)) return [];
    const { opener, title, abstract, authors } = this.#dialect;
    const startsRecord = this.#hasEnded
      ? rawTag === this.#firstTag || [opener, ...title, ...abstract, ...authors].includes(tag)
      : (tag === opener || (wasAfterEmptyLine && rawTag === this.#firstTag)) && this.#open?.values.has(tag);
    this.#firstTag ??= rawTag;
    const done = startsRecord ? this.end() : [];
    this.#open ??= { values: new Map<string, string[]>(), line, length: 0, tag };
    const open = this.#open;
    open.tag = tag;
    appendTo(open.values, tag, value);
    open.length += raw.length;
    checkRecordLength(open.length, this.#name, open.line);
    return done;
  }

  /**
   * Handles a line without a tag, which continues the previous value or lies outside the records. MEDLINE has
   * no end tag but always indents continuation lines, so an unindented line after an empty one ends its
   * record.
   */
  #readUntagged(raw: string, isAfterEmptyLine: boolean): RawRecord[] {
    const open = this.#open;
    if (!open || this.#hasEnded || (this.#dialect === MEDLINE && isAfterEmptyLine && /^\S/.test(raw))) {
      this.#onOutside?.(raw);
      return this.#hasEnded ? [] : this.end();
    }
    const items = open.values.get(open.tag) as string[];
    if (this.#dialect.lists.includes(open.tag)) items.push(raw);
    else items[items.length - 1] += ` ${raw}`;
    open.length += raw.length;
    checkRecordLength(open.length, this.#name, open.line);
    return [];
  }
}
