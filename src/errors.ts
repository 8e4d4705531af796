/** Why an operation failed. These names are stable; messages are not. */
export type ErrorCode =
  /** An option or argument has a value that cannot be used. The command exits with 2. */
  | "INVALID_OPTION"
  /** A file or folder does not exist or cannot be read. */
  | "UNREADABLE"
  /** The content of an input is malformed. */
  | "INVALID_INPUT"
  /** An input can be read in more than one way, and an option must choose. */
  | "AMBIGUOUS_INPUT"
  /** An input or a job is past a stated limit, or past the machine's memory. */
  | "LIMIT_EXCEEDED"
  /** An output cannot be written, or would replace an input or an index. */
  | "UNWRITABLE"
  | "DUPLICATE_ID"
  | "UNKNOWN_ID"
  | "UNKNOWN_FIELD"
  | "EMPTY_CORPUS"
  | "INDEX_MISSING"
  | "NOT_AN_INDEX"
  | "INDEX_TOO_NEW"
  | "INDEX_DAMAGED"
  | "INDEX_BUSY"
  | "INDEX_CLOSED"
  /** better-sqlite3 is missing, or was not built for this Node. */
  | "NOT_INSTALLED"
  /** The explorer cannot listen on its port. */
  | "PORT_UNAVAILABLE"
  | "NOT_CONVERGED"
  | "SINGULAR_MATRIX"
  | "TOO_MANY_FACTORS"
  /** A kernel or a worker thread threw. Its exception is the `cause`. */
  | "INTERNAL";

/** The one error class of the library. The message names the cause and the remedy. */
export class LatentError extends Error {
  override readonly name: string = "LatentError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Returns `value` if it is a whole number of at least `least`; `name` says which option it is. */
export function wholeNumber(name: string, value: unknown, least: number = 1): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
  const wanted = least === 1 ? "a positive whole number" : `a whole number of at least ${least}`;
  throw new LatentError("INVALID_OPTION", `${name} must be ${wanted}, not ${String(value)}.`);
}

/** Returns `value` if it lies strictly between 0 and 1; `name` says which option it is. */
export function fraction(name: string, value: number): number {
  if (value > 0 && value < 1) return value;
  throw new LatentError("INVALID_OPTION", `${name} must lie between 0 and 1, not ${value}.`);
}

/** Returns `value` if it is one of `choices`; `name` says which option it is. */
export function oneOf<Choice extends string>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw new LatentError(
    "INVALID_OPTION",
    `${name} must be one of ${choices.join(", ")}, not ${String(value)}.`,
  );
}
