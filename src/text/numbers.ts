// The one reader of numbers as people write them, for tables and for conditions.

export type Mark = "." | ",";

export interface Numeral {
  /** With `doubt`, the value if that mark is a decimal one. */
  readonly value: number;
  /** The decimal mark that this spelling proves, as 1,5 and 1.234.567 prove the comma. */
  readonly proves?: Mark;
  /** The mark in a spelling such as 1,234, which may as well group thousands. */
  readonly doubt?: Mark;
}

const MISSING = /^(|na|n\/a|n\.a\.|#n\/a|#na|#nv|#null!|<na>|nan|null|none|\\n|\.{1,2}|\?|-{1,2}|[–—])$/i;
const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const WITH_COMMAS = /^[-+]?\d+(,\d+|(,\d{3})+(\.\d+)?)$/;
const DOUBTFUL = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const CURRENCY = /^([-+]?)(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)\s*|\s*(?:\p{Sc}|USD|EUR|GBP|CHF)$/u;
/** Groups of three digits, or the Indian groups of two, and then perhaps a fraction. */
const GROUPED = /^([-+]?[1-9]\d{0,2}(?:([.,\s'’])(?:\d{2,3}\2)*\d{3}))(?:([.,])(\d+))?$/;
const LONGEST_NUMBER = 400;

export function isMissing(cell: string | number): boolean {
  return typeof cell === "string" && MISSING.test(cell.trim());
}

/** A finite number as people write it: 1.5, 1,5, 1 234,5, $1,200, (3), 12%, −4. Undefined for anything else. */
export function parseNumeral(cell: string | number): Numeral | undefined {
  if (typeof cell === "number") return { value: cell };
  if (cell.length > LONGEST_NUMBER) return undefined;
  const numeral = PLAIN.test(cell) ? plain(cell, ".") : decorated(cell.normalize("NFKC").trim());
  return numeral && Number.isFinite(numeral.value) ? numeral : undefined;
}

/**
 * A number in metadata: 1990, -2.5, 1e6, 1,234.5 or 2,5. Otherwise NaN. No column says that it holds numbers, so
 * 12%, (3) and the version 1.234.567 are text.
 */
export function asNumber(text: string): number {
  const numeral = PLAIN.test(text) || WITH_COMMAS.test(text) ? parseNumeral(text) : undefined;
  return numeral?.doubt === "," ? asThousands(numeral.value) : (numeral?.value ?? NaN);
}

/** The value of a spelling such as 1,234, once its mark is known to group thousands. */
export function asThousands(value: number): number {
  return Number((value * 1000).toPrecision(12));
}

function plain(text: string, mark: Mark): Numeral {
  const value = Number(text);
  if (!text.includes(".")) return { value };
  return DOUBTFUL.test(text) ? { value, doubt: mark } : { value, proves: mark };
}

function decorated(cell: string): Numeral | undefined {
  const signed = cell
    // Spreadsheets keep a number as text with ="1" or '1.
    .replace(/^="(.*)"$|^'/, "$1")
    .replace(/[−–]/g, "-")
    .replace(/^\((.*)\)$|^(.*\d)-$/, "-$1$2")
    .replace(CURRENCY, "$1");
  const text = signed.replace(/\s*%$/, "");
  const numeral = undecorated(text);
  return numeral && text !== signed ? { ...numeral, value: numeral.value / 100 } : numeral;
}

function undecorated(text: string): Numeral | undefined {
  if (PLAIN.test(text)) return plain(text, ".");
  const pointed = text.replace(",", ".");
  if (PLAIN.test(pointed)) return plain(pointed, ",");
  const [, whole, separator, mark, fraction = "0"] = GROUPED.exec(text) ?? [];
  if (whole === undefined || separator === mark) return undefined;
  const proves =
    (mark as Mark | undefined) ?? (separator === "," ? "." : separator === "." ? "," : undefined);
  return { value: Number(`${whole.replaceAll(separator, "")}.${fraction}`), proves };
}
