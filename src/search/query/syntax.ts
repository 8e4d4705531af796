// Parses the operators of a query: "a phrase", -exclusion, NOT, OR, AND and field:value. Anything else is
// plain text.
import { Splitter } from "../../text/splitter.js";

/** An operand of a query: an unquoted word, which matches any word with its stem, or a quoted phrase. */
export interface Operand {
  readonly text: string;
  readonly isQuoted: boolean;
}

export interface ParsedQuery {
  /** The text to rank by: the query without its operators, its exclusions and its `field:value` conditions. */
  readonly text: string;
  /** Groups of required operands. A document must contain at least one operand of each group. */
  readonly required: readonly (readonly Operand[])[];
  /** The words and phrases that a document must not contain. */
  readonly exclusions: readonly string[];
  /** The conditions on metadata from `field:value` operators, in the syntax of the `where` option. */
  readonly conditions: readonly string[];
  /**
   * Groups of words and phrases that were joined by OR. For relevance, matching one member covers its whole
   * group.
   */
  readonly alternatives: readonly (readonly string[])[];
}

/** The questions that the parser asks of the corpus, to tell an operator from ordinary text. */
export interface Usage {
  /** Returns true if a word after a minus is a command-line flag, as in `rm -rf`, and not an exclusion. */
  readonly isFlag: (word: string) => boolean;
  /** Returns true if the corpus itself has this operator followed by this word in capitals, as in `NOT NULL`. */
  readonly isIdiom: (operator: string, word: string) => boolean;
  /** Returns the condition that `field:value` stands for, or undefined if there is no such field. */
  readonly conditionFor: (field: string, value: Operand, isNegated: boolean) => string | undefined;
}

/** One token of a query: a word or a quoted phrase, with any minus sign and `field:` prefix. */
interface Item extends Operand {
  readonly field: string | undefined;
  /** The item as it was typed, including the white space after it. */
  readonly typed: string;
  isNegated: boolean;
  /** The operator between this item and the previous one. */
  join?: "AND" | "OR";
}

const PHRASE = String.raw`["“„«](?<phrase>[^"“”„«»]*)["”“»](?![\p{L}\p{N}])`;
const FIELD = String.raw`(?<field>\p{L}[\p{L}\p{N}_.]{0,50}):(?![:/\s])`;
/** Matches a minus that starts an exclusion. A minus before a single letter is a command-line flag instead. */
const MINUS = String.raw`(?<minus>-(?=["“„«\p{L}\p{So}])(?![a-zA-Z](?![\p{L}\p{N}+#'’-])))`;
/**
 * Matches two consecutive words in capitals that are not operators. In a query that is all in capitals, they
 * show that AND, OR and NOT are ordinary words.
 */
const TWO_WORDS_IN_CAPITALS = /\b(?:(?!(?:AND|OR|NOT)\b)[A-Z]{2,}(?: |$)){2}/;
let itemPattern: RegExp | undefined;

export function plainQuery(text: string): ParsedQuery {
  return { text, required: [], exclusions: [], conditions: [], alternatives: [] };
}

export function parseQuery(query: string, usage: Usage): ParsedQuery {
  if (!/[-"“”»:]|OR|AND|NOT/.test(query)) return plainQuery(query);
  const isHeadline = !/\p{Ll}/u.test(query) && TWO_WORDS_IN_CAPITALS.test(query);
  const items = isHeadline ? itemsOf(query, usage) : withOperators(itemsOf(query, usage), usage);
  const groups: Item[][] = [];
  for (const item of items) {
    if (item.join === "OR") groups[groups.length - 1].push(item);
    else groups.push([item]);
  }
  const parsed = {
    text: "",
    required: [] as Operand[][],
    exclusions: [] as string[],
    conditions: [] as string[],
    alternatives: [] as string[][],
  };
  groups.forEach((group, i) => {
    // A negation of the first item applies to the whole group, as in NOT (cats OR dogs).
    const isNegated = (item: Item): boolean => group[0].isNegated || item.isNegated;
    const conditions = group.map(
      (item) => item.field && usage.conditionFor(item.field, item, isNegated(item)),
    );
    if (conditions.some(Boolean))
      parsed.conditions.push(conditions.filter(Boolean).join(group[0].isNegated ? " AND " : " OR "));
    const texts = group.filter((_, at) => !conditions[at]).map(asText);
    const wanted = texts.filter((item) => !isNegated(item));
    parsed.text += wanted.map(({ text, typed, isQuoted }) => (isQuoted ? ` ${text} ` : typed)).join("");
    parsed.exclusions.push(
      ...texts.filter((item) => isNegated(item) && hasWords(item)).map(({ text }) => text),
    );
    const operands = wanted.filter(hasWords);
    const isJoined = group[0].join === "AND" || groups[i + 1]?.[0].join === "AND";
    if (operands.length > 0 && (isJoined || operands.some(({ isQuoted }) => isQuoted)))
      parsed.required.push(operands);
    if (operands.length > 1) parsed.alternatives.push(operands.map(({ text }) => text));
  });
  return parsed;
}

const hasWords = ({ text }: Operand): boolean => new Splitter(text).next();

/** Turns an item back into plain text, including its `field:` prefix, for when the index has no such field. */
function asText(item: Item): Item {
  return item.field === undefined ? item : { ...item, text: `${item.field}:${item.text}`, isQuoted: false };
}

function itemsOf(query: string, { isFlag }: Usage): Item[] {
  itemPattern ??= new RegExp(
    String.raw`[(,;]*${MINUS}?(?:${FIELD})?(?:${PHRASE}|(?<word>\S+))[),;]*\s*`,
    "gu",
  );
  return Array.from(query.matchAll(itemPattern), ({ 0: typed, groups }) => {
    const { minus, field, phrase, word } = groups as Record<string, string | undefined>;
    const text = phrase ?? (word as string).replace(/(?<=[^(]{2})[),;]+$/, "");
    const isNegated =
      minus !== undefined && (phrase !== undefined || (!/^["“„«]/.test(text) && !isFlag(text)));
    return { text, isQuoted: phrase !== undefined, field, typed, isNegated };
  });
}

/**
 * Removes AND, OR and NOT from the items, and records each on the operand that follows. An operator stays as
 * an ordinary word if it starts or ends the query, or is in an idiom of the corpus such as `NOT NULL`.
 */
function withOperators(items: readonly Item[], { isIdiom }: Usage): Item[] {
  const operands: Item[] = [];
  let pending: Partial<Item> = {};
  items.forEach((item, i) => {
    const operator = /^\(*(AND|OR|NOT)\s/.exec(item.typed)?.[1];
    const next = items.at(i + 1);
    if (
      operator === undefined ||
      !next ||
      operands.length === 0 ||
      (!next.isQuoted && isIdiom(operator, next.text))
    ) {
      operands.push({ ...item, ...pending });
      pending = {};
    } else if (operator === "NOT") pending.isNegated = true;
    else pending.join = operator as Item["join"];
  });
  return operands;
}
