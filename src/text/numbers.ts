// Parses numbers as people write them, with either decimal mark. Tables and metadata filters both use this.

export type DecimalMark = "." | ",";

/** A parsed number, and what its spelling reveals about which decimal mark the data uses. */
export interface Numeral {
  /** The number's value. If `ambiguousMark` is set, this assumes that the ambiguous mark is a decimal mark. */
  readonly value: number;
  /** The decimal mark that the spelling implies. Both "1,5" and "1.234.567" imply a decimal comma. */
  readonly impliedMark?: DecimalMark;
  /** The ambiguous mark in a spelling such as "1,234", which could be a decimal mark or a thousands separator. */
  readonly ambiguousMark?: DecimalMark;
}

const MISSING = /^(|na|n\/a|n\.a\.|#n\/a|#na|#nv|#null!|<na>|nan|null|none|\\n|\.{1,2}|\?|-{1,2}|[–—])$/i;
const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const WITH_COMMAS = /^[-+]?\d+(,\d+|(,\d{3})+(\.\d+)?)$/;
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const CURRENCY = /^([-+]?)(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)\s*|\s*(?:\p{Sc}|USD|EUR|GBP|CHF)$/u;
/** Matches digits in groups of three (or Indian groups of two), followed by an optional fraction. */
const GROUPED = /^([-+]?[1-9]\d{0,2}(?:([.,\s'’])(?:\d{2,3}\2)*\d{3}))(?:([.,])(\d+))?$/;
const MAX_NUMBER_LENGTH = 400;

export function isMissing(cell: string | number): boolean {
  return typeof cell === "string" && MISSING.test(cell.trim());
}

/**
 * Parses a finite number in any common notation, such as "1.5", "1,5", "1 234,5", "$1,200", "(3)", "12%" or
 * "−4". Returns undefined for anything else.
 */
export function parseNumeral(cell: string | number): Numeral | undefined {
  if (typeof cell === "number") return { value: cell };
  if (cell.length > MAX_NUMBER_LENGTH) return undefined;
  const numeral = PLAIN.test(cell) ? parsePlain(cell, ".") : parseDecorated(cell.normalize("NFKC").trim());
  return numeral && Number.isFinite(numeral.value) ? numeral : undefined;
}

/**
 * Parses a metadata value such as "1990", "-2.5", "1e6", "1,234.5" or "2,5", or returns NaN. This is stricter
 * than `parseNumeral`, because metadata is not known to be numeric: "12%", "(3)" and the version "1.234.567"
 * are text.
 */
export function asNumber(text: string): number {
  const numeral = PLAIN.test(text) || WITH_COMMAS.test(text) ? parseNumeral(text) : undefined;
  return numeral?.ambiguousMark === "," ? asThousands(numeral.value) : (numeral?.value ?? NaN);
}

/** Corrects a value such as 1.234, parsed from "1,234", once the comma or dot proves to separate thousands. */
export function asThousands(value: number): number {
  return Number((value * 1000).toPrecision(12));
}

function parsePlain(text: string, mark: DecimalMark): Numeral {
  const value = Number(text);
  if (!text.includes(".")) return { value };
  return AMBIGUOUS.test(text) ? { value, ambiguousMark: mark } : { value, impliedMark: mark };
}

function parseDecorated(cell: string): Numeral | undefined {
  const signed = cell
    // Spreadsheets write ="1" or '1 to store a number as text.
    .replace(/^="(.*)"$|^'/, "$1")
    .replace(/[−–]/g, "-")
    .replace(/^\((.*)\)$|^(.*\d)-$/, "-$1$2")
    .replace(CURRENCY, "$1");
  const text = signed.replace(/\s*%$/, "");
  const numeral = parseUndecorated(text);
  return numeral && text !== signed ? { ...numeral, value: numeral.value / 100 } : numeral;
}

function parseUndecorated(text: string): Numeral | undefined {
  if (PLAIN.test(text)) return parsePlain(text, ".");
  const pointed = text.replace(",", ".");
  if (PLAIN.test(pointed)) return parsePlain(pointed, ",");
  const [, whole, separator, mark, fraction = "0"] = GROUPED.exec(text) ?? [];
  if (whole === undefined || separator === mark) return undefined;
  let impliedMark = mark as DecimalMark | undefined;
  if (separator === ",") impliedMark ??= ".";
  else if (separator === ".") impliedMark ??= ",";
  return { value: Number(`${whole.replaceAll(separator, "")}.${fraction}`), impliedMark };
}
