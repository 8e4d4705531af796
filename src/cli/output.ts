import { fstatSync, writeSync } from "node:fs";
import { stripVTControlCharacters, styleText } from "node:util";

const DESCRIPTORS = { stdout: 1, stderr: 2 } as const;
type Output = keyof typeof DESCRIPTORS;
/**
 * For stdout and stderr, true if writes go through Node's stream object instead of straight to the file
 * descriptor.
 */
const streamed: Partial<Record<Output, boolean>> = {};
let terminal: boolean | undefined;

type Style = "bold" | "dim" | "cyan" | "yellow" | "underline";

/**
 * Returns true if stdout is a terminal. Creating `process.stdout` costs a tenth of a search's time, so it is
 * only touched if stdout is a character device.
 */
function isTerminal(): boolean {
  return (terminal ??= fstatSync(1).isCharacterDevice() && process.stdout.isTTY === true);
}

export function write(output: Output, text: string): void {
  let rest = Buffer.from(text);
  streamed[output] ??= fstatSync(DESCRIPTORS[output]).isCharacterDevice() && process[output].isTTY === true;
  try {
    while (rest.length > 0 && !streamed[output]) rest = rest.subarray(writeSync(DESCRIPTORS[output], rest));
  } catch {
    // Fall back to the stream, which can wait for a pipe that would block, and which reports any real
    // failure.
    streamed[output] = true;
    process[output].on("error", output === "stdout" ? endOnWriteError : () => undefined);
  }
  if (rest.length > 0) process[output].write(rest);
}

/**
 * Exits after a failed write to stdout. EPIPE counts as success, because a reader such as `head` closes the
 * pipe when it has read enough.
 */
function endOnWriteError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") notify(`error: Cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
}

/** Returns true if output should be coloured: stdout is a terminal, and NO_COLOR is not set. */
export function isColoured(): boolean {
  return isTerminal() && !process.env.NO_COLOR;
}

export function paint(style: Style, text: string): string {
  return isColoured() ? styleText(style, text) : text;
}

/**
 * Makes untrusted text safe to print, by replacing control characters and bidirectional overrides with
 * U+FFFD. Line breaks and tabs are kept.
 */
export function printable(text: string): string {
  return text
    .replace(/\r\n?|\f/g, "\n")
    .replace(/[^\n\t -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g, "\ufffd");
}

/** Makes untrusted text safe to print on one line, with each run of white space collapsed to a space. */
export function inline(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}

export function clipped(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1).toWellFormed()}…` : text;
}

/**
 * Prints a result's warnings on stderr, and the result on stdout: as one JSON value with --json, and
 * otherwise as `layout` formats it.
 */
export function print<Result>(
  options: { readonly json?: boolean },
  result: Result,
  layout: (result: Result) => string,
): void {
  (result as { warnings?: string[] }).warnings?.forEach(notify);
  const text = options.json ? JSON.stringify(result) : layout(result);
  if (text !== "") write("stdout", `${text}\n`);
}

const CHARACTERS_PER_WRITE = 2 ** 16;

/** Prints text from a sequence of pieces, so that the whole may exceed the maximum length of a string. */
export function printPieces(pieces: Iterable<string>): void {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < CHARACTERS_PER_WRITE) continue;
    write("stdout", text);
    text = "";
  }
  write("stdout", text);
}

/** Prints a message on stderr, so that it does not mix with the result on stdout. */
export function notify(message: string): void {
  write("stderr", `${printable(message)}\n`);
}

/**
 * Formats an integer with commas between the thousands. It avoids Intl, which takes longer to initialise than
 * a search takes.
 */
export function withThousands(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Formats a count with its noun, as in "1 document" or "2,000 documents". */
export function counted(count: number, noun: string): string {
  return `${withThousands(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Returns the width to wrap output to: the terminal's width up to 110 columns, or 110 without a terminal. */
export function lineWidth(): number {
  return Math.min((isTerminal() && process.stdout.columns) || 110, 110);
}

/** Indents a line of text, and wraps it at spaces to fit the terminal. */
export function wrap(text: string, indent: string): string {
  const width = lineWidth() - indent.length;
  let used = 0;
  const words = text.split(" ").map((word, i) => {
    const { length } = stripVTControlCharacters(word);
    const fits = i > 0 && used + 1 + length <= width;
    used = fits ? used + 1 + length : length;
    if (fits) return " " + word;
    return (i > 0 ? `\n${indent}` : indent) + word;
  });
  return words.join("");
}
