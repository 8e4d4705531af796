import { fstatSync, writeSync } from "node:fs";
import { stripVTControlCharacters, styleText } from "node:util";

const DESCRIPTORS = { stdout: 1, stderr: 2 } as const;
type Output = keyof typeof DESCRIPTORS;
/** The outputs that are written through their stream. */
const streamed: Partial<Record<Output, boolean>> = {};
let terminal: boolean | undefined;

type Style = "bold" | "dim" | "cyan" | "yellow" | "underline";

/** Making process.stdout takes a tenth of a search, so it is left alone unless the output may be a terminal. */
function isTerminal(): boolean {
  return (terminal ??= fstatSync(1).isCharacterDevice() && process.stdout.isTTY === true);
}

export function write(output: Output, text: string): void {
  let rest = Buffer.from(text);
  streamed[output] ??= fstatSync(DESCRIPTORS[output]).isCharacterDevice() && process[output].isTTY === true;
  try {
    while (rest.length > 0 && !streamed[output]) rest = rest.subarray(writeSync(DESCRIPTORS[output], rest));
  } catch {
    // A pipe that would block goes on through the stream. So does a failure, which the stream reports.
    streamed[output] = true;
    process[output].on("error", output === "stdout" ? endOnWriteError : () => undefined);
  }
  if (rest.length > 0) process[output].write(rest);
}

/** A reader that has seen enough, such as `head`, closes the pipe. That is no failure. */
function endOnWriteError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") notify(`error: Cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
}

/** Colour is for a terminal, and only while NO_COLOR is not set. */
export function isColoured(): boolean {
  return isTerminal() && !process.env.NO_COLOR;
}

export function paint(style: Style, text: string): string {
  return isColoured() ? styleText(style, text) : text;
}

/** Users' text with the characters that a terminal would obey made harmless. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text
    .replace(/\r\n?|\f/g, "\n")
    .replace(/[^\n\t -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g, "\ufffd");
}

/** Users' text as one harmless line. */
export function inline(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}

export function clipped(text: string, room: number): string {
  return text.length > room ? `${text.slice(0, room - 1).toWellFormed()}…` : text;
}

/** Prints a result's warnings, and the result: as one JSON value under --json, else as `layout` lays it out. */
export function print<Result>(
  options: { readonly json?: boolean },
  result: Result,
  layout: (result: Result) => string,
): void {
  (result as { warnings?: string[] }).warnings?.forEach(notify);
  const text = options.json ? JSON.stringify(result) : layout(result);
  if (text !== "") write("stdout", `${text}\n`);
}

const CHARACTERS_AT_ONCE = 2 ** 16;

/** Prints a text that may be longer than a string can be. */
export function printPieces(pieces: Iterable<string>): void {
  let text = "";
  for (const piece of pieces) {
    if ((text += piece).length < CHARACTERS_AT_ONCE) continue;
    write("stdout", text);
    text = "";
  }
  write("stdout", text);
}

/** Tells the user something beside the result, on stderr. */
export function notify(message: string): void {
  write("stderr", `${printable(message)}\n`);
}

/** With commas between the thousands. Intl would take longer to start than a search takes. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 document", "2,000 documents". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The columns that a line may fill. */
export function lineWidth(): number {
  return Math.min((isTerminal() && process.stdout.columns) || 110, 110);
}

/** Indents one line of text, and breaks it at spaces to fit the terminal. */
export function wrap(text: string, indent: string): string {
  const room = lineWidth() - indent.length;
  let used = 0;
  const words = text.split(" ").map((word, i) => {
    const { length } = stripVTControlCharacters(word);
    const fits = i > 0 && used + 1 + length <= room;
    used = fits ? used + 1 + length : length;
    return (fits ? " " : i > 0 ? `\n${indent}` : indent) + word;
  });
  return words.join("");
}
