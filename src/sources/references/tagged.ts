// RIS, MEDLINE, and the tagged text of Web of Science and EndNote are one form: a line starts with a tag, or goes on with
// the one before.
import { checkRecordLength, type Lines } from "../lines.js";
import type { RawRecord } from "../records/types.js";
import { type Dialect, toReference } from "./reference.js";

const tags = (list: string): string[] => list.split(" ");

interface TaggedDialect extends Dialect {
  /** A tag and its value. */
  readonly line: RegExp;
  /** What only a file of this format has. */
  readonly telltale: RegExp;
  /** A second one of these starts a new record, and so does the tag that the file starts with. */
  readonly opener: string;
  /** Tags whose further lines are further items. */
  readonly lists: readonly string[];
}

// prettier-ignore
export const WEB_OF_SCIENCE: TaggedDialect = {
  line: /^([A-Z][A-Z\d])(?:\s(.*))?$/i, telltale: /^(?:PT\s\w{1,12}|VR\s1\.0) *\n[A-Z][A-Z\d][^\S\n].*\n(?:.*\n){1,20000}?ER *$/im,
  opener: "PT", lists: tags("AU AF BA BF BE CA GP CR C1"),
  id: "UT", title: tags("TI"), abstract: tags("AB"), authors: tags("AF AU CA GP"), year: tags("PY EY EA"),
  journal: tags("SO"), doi: tags("DI D2"), keywords: tags("DE ID"),
};

// prettier-ignore
const RIS: TaggedDialect = {
  line: /^ ?([A-Z][A-Z\d])\s{1,3}[-–](?:\s(.*))?$/i, telltale: /^ ?TY\s{1,3}[-–]\s/im,
  opener: "TY", lists: tags("KW AU A1 A2 UR"),
  id: "doi", title: tags("TI T1 CT BT ST"), abstract: tags("AB N2"), authors: tags("AU A1"), year: tags("PY Y1 DA"),
  journal: tags("JF T2 JO JA J2"), doi: tags("DO DI M3 UR L1 L2 L3"), keywords: tags("KW"),
};

// prettier-ignore
const MEDLINE: TaggedDialect = {
  line: /^([A-Z][A-Z\d]{1,3})\s{0,2}[-–](?:\s(.*))?$/i, telltale: /^PMID[-–]\s?\d/im,
  opener: "PMID", lists: [],
  id: "PMID", title: tags("TI BTI TT"), abstract: tags("AB OAB"), authors: tags("FAU AU CN"), year: tags("DP DEP"),
  journal: tags("JT TA"), doi: tags("LID AID"), keywords: tags("OT MH"),
};

// prettier-ignore
const ENDNOTE: TaggedDialect = {
  line: /^(%\S)(?:\s(.*))?$/, telltale: /^%0 \p{L}.*\n%\S /mu,
  opener: "%0", lists: tags("%K"),
  id: "doi", title: tags("%T"), abstract: tags("%X"), authors: tags("%A"), year: tags("%D %8"),
  journal: tags("%J %B"), doi: tags("%R %U"), keywords: tags("%K"),
};

/** The format whose telltale comes first. */
export function taggedDialect(head: string): TaggedDialect | undefined {
  return [RIS, MEDLINE, WEB_OF_SCIENCE, ENDNOTE]
    .map((dialect) => ({ dialect, at: head.slice(0, 2 ** 18).search(dialect.telltale) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.dialect;
}

/** Ends a record; and the lines around the records of Web of Science. */
const END = "ER";
const FRAME = tags("FN VR EF");

export class TaggedReader {
  readonly #dialect: TaggedDialect;
  readonly #name: string;
  readonly #onOutside: ((line: string) => void) | undefined;
  #firstTag: string | undefined;
  #open: { values: Map<string, string[]>; line: number; length: number; tag: string } | undefined;
  #isAfterGap: boolean = false;
  /** Whether the open record has had its end tag. Ovid writes more of a record's tags after that. */
  #hasEnded: boolean = false;

  /** `onOutside` is given each line that is in no record, such as a header or a record's number. */
  constructor(dialect: TaggedDialect, name: string, onOutside?: (line: string) => void) {
    this.#onOutside = onOutside;
    this.#dialect = dialect;
    this.#name = name;
  }

  /** The records that these lines complete. */
  push({ lines, first }: Lines): RawRecord[] {
    // Exports that were joined into one file each start with a byte-order mark.
    return lines.flatMap((typed, at) => this.#read(typed.replace(/^\ufeff/, "").trimEnd(), first + at));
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

  #read(typed: string, line: number): RawRecord[] {
    const wasAfterGap = this.#isAfterGap;
    if ((this.#isAfterGap = typed === "")) return [];
    const [, spelt, value = ""] = this.#dialect.line.exec(typed) ?? [];
    const tag = spelt?.toUpperCase();
    // Where tags are capitals, a line that starts with a short word is text.
    const isTag =
      spelt === tag || (this.#firstTag ? /[a-z]/.test(this.#firstTag) : tag === this.#dialect.opener);
    if (tag === undefined || !isTag) return this.#goOn(typed, wasAfterGap);
    if (tag === END) {
      this.#hasEnded = this.#open !== undefined;
      return [];
    }
    if (this.#dialect === WEB_OF_SCIENCE && FRAME.includes(tag)) return [];
    const { opener, title, abstract, authors } = this.#dialect;
    const startsRecord = this.#hasEnded
      ? spelt === this.#firstTag || [opener, ...title, ...abstract, ...authors].includes(tag)
      : (tag === opener || (wasAfterGap && spelt === this.#firstTag)) && this.#open?.values.has(tag);
    this.#firstTag ??= spelt;
    const done = startsRecord ? this.end() : [];
    const open = (this.#open ??= { values: new Map<string, string[]>(), line, length: 0, tag });
    if (!open.values.get((open.tag = tag))?.push(value)) open.values.set(tag, [value]);
    checkRecordLength((open.length += typed.length), this.#name, open.line);
    return done;
  }

  /** MEDLINE has no tag to end a record, and always indents a further line. */
  #goOn(typed: string, isAfterGap: boolean): RawRecord[] {
    const open = this.#open;
    if (!open || this.#hasEnded || (this.#dialect === MEDLINE && isAfterGap && /^\S/.test(typed))) {
      this.#onOutside?.(typed);
      return this.#hasEnded ? [] : this.end();
    }
    const items = open.values.get(open.tag) as string[];
    if (this.#dialect.lists.includes(open.tag)) items.push(typed);
    else items[items.length - 1] += ` ${typed}`;
    checkRecordLength((open.length += typed.length), this.#name, open.line);
    return [];
  }
}
