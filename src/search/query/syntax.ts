// The operators of a query: "a phrase", -exclusion, NOT, OR, AND and field:value. Anything else is plain text.
import { Splitter } from "../../text/splitter.js";

/** A word in any of its forms, or a phrase as it was quoted. */
export interface Operand {
  readonly text: string;
  readonly isQuoted: boolean;
}

export interface ParsedQuery {
  /** What is ranked by: the query without its operators, its exclusions and its conditions. */
  readonly text: string;
  /** A document must hold at least one operand of each of these groups. */
  readonly required: readonly (readonly Operand[])[];
  /** Words and phrases that it must not hold. */
  readonly exclusions: readonly string[];
  /** Conditions on metadata, as `where` takes them. */
  readonly conditions: readonly string[];
  /** The words and phrases that were joined by OR. A document that holds one of a group has all that was asked of the group. */
  readonly alternatives: readonly (readonly string[])[];
}

/** What the corpus knows that tells an operator from text. */
export interface Usage {
  /** Whether a word behind a minus is a command's flag, as in `rm -rf`. */
  readonly isFlag: (word: string) => boolean;
  /** Whether the corpus itself writes a word in capitals behind this operator, as in `NOT NULL`. */
  readonly isIdiom: (operator: string, word: string) => boolean;
  /** The condition that `field:value` stands for; undefined if there is no such field. */
  readonly conditionFor: (field: string, value: Operand, isNegated: boolean) => string | undefined;
}

interface Item extends Operand {
  readonly field: string | undefined;
  /** As it was typed, with the white space after it. */
  readonly typed: string;
  isNegated: boolean;
  /** The operator between it and the item before. */
  join?: "AND" | "OR";
}

const PHRASE = String.raw`["“„«](?<phrase>[^"“”„«»]*)["”“»](?![\p{L}\p{N}])`;
const FIELD = String.raw`(?<field>\p{L}[\p{L}\p{N}_.]{0,50}):(?![:/\s])`;
/** A minus before one letter is a flag. */
const MINUS = String.raw`(?<minus>-(?=["“„«\p{L}\p{So}])(?![a-zA-Z](?![\p{L}\p{N}+#'’-])))`;
/** In a sentence that is all in capitals, AND, OR and NOT are words like the others. */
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
    // NOT holds for a whole group, as in NOT (cats OR dogs).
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

/** An item that names no field of the index, with that name as part of its text. */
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

/** Takes the operators out of the items. One that lacks an operand on either side is a word. */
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
