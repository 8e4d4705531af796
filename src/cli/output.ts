import { stripVTControlCharacters, styleText } from "node:util";

type Style = "bold" | "dim" | "cyan" | "yellow";

/** Colour is for a terminal, and only while NO_COLOR is not set. */
export function isColoured(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR;
}

export function paint(style: Style, text: string): string {
  return isColoured() ? styleText(style, text) : text;
}

/** Users' text with the characters that a terminal would obey made harmless. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text.replace(/\r\n?|\f/g, "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** Users' text as one harmless line. */
export function inline(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}

/** Prints a result: as one JSON value under --json, else as `layout` lays it out for a person. */
export function print<Result>(
  options: { readonly json?: boolean },
  result: Result,
  layout: (result: Result) => string,
): void {
  const text = options.json ? JSON.stringify(result) : layout(result);
  if (text !== "") process.stdout.write(`${text}\n`);
}

/** Tells the user something beside the result, on stderr. */
export function notify(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

/** "1 document", "2,000 documents". */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number, decimals: number = 1): string {
  return `${(100 * share).toFixed(decimals)}%`;
}

/** Indents one line of text, and breaks it at spaces to fit the terminal. */
export function wrap(text: string, indent: string): string {
  const room = Math.min(process.stdout.columns || 110, 110) - indent.length;
  let used = 0;
  const words = text.split(" ").map((word, i) => {
    const { length } = stripVTControlCharacters(word);
    const fits = i > 0 && used + 1 + length <= room;
    used = fits ? used + 1 + length : length;
    return (fits ? " " : i > 0 ? `\n${indent}` : indent) + word;
  });
  return words.join("");
}
