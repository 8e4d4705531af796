import { firstOption, worded } from "./mentions.js";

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
  /** better-sqlite3 is missing, or was not built for this Node; or a fit on Spark lacks a program. */
  | "NOT_INSTALLED"
  /** The explorer cannot listen on its port. */
  | "PORT_UNAVAILABLE"
  /** Spark has given a job up. The message has its reason. */
  | "SPARK_FAILED"
  | "NOT_CONVERGED"
  | "SINGULAR_MATRIX"
  | "TOO_MANY_FACTORS"
  /** A kernel or a worker thread threw. Its exception is the `cause`. */
  | "INTERNAL";

type Details = ErrorOptions & { readonly option?: string };

/** The one error class of the library. The message names the cause and the remedy. */
export class LatentError extends Error {
  override readonly name: string = "LatentError";
  readonly code: ErrorCode;
  /** The option that is at fault, or that would settle the matter, if there is one. */
  readonly option: string | undefined;
  readonly #unworded: string;

  constructor(code: ErrorCode, message: string, details?: Details) {
    super(worded(message), details);
    this.code = code;
    this.option = details?.option ?? firstOption(message);
    this.#unworded = message;
  }

  /** An error's message before it was worded, to send to another thread. */
  static unworded(error: Error): string {
    return #unworded in error ? error.#unworded : error.message;
  }
}

function maker(code: ErrorCode): (message: string, details?: Details) => LatentError {
  return (message, details) => new LatentError(code, message, details);
}

export const invalidInput = maker("INVALID_INPUT");
export const invalidOption = maker("INVALID_OPTION");
export const pastLimit = maker("LIMIT_EXCEEDED");

/** A LatentError as it is. Any other error becomes the cause of one that says `what` failed. */
export function asLatentError(what: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  const message = cause instanceof Error ? cause.message : String(cause);
  return new LatentError("INTERNAL", `${what} failed: ${message}`, { cause });
}
