import { firstOption, formatMentions } from "./mentions.js";

/** The reason that an operation failed. Codes are stable between versions, while messages may change. */
export type ErrorCode =
  /** An option is unknown, or an option or argument has an unusable value. The command exits with status 2. */
  | "INVALID_OPTION"
  /** A file or folder does not exist or cannot be read. */
  | "UNREADABLE"
  /** The content of an input is malformed. */
  | "INVALID_INPUT"
  /** An input can be read in more than one way, and an option must be set to choose between them. */
  | "AMBIGUOUS_INPUT"
  /** An input or a job exceeds a documented limit, or the machine's memory. */
  | "LIMIT_EXCEEDED"
  /** An output cannot be written, or would overwrite an input or an index. */
  | "UNWRITABLE"
  /** Two documents, or two queries, have the same id. */
  | "DUPLICATE_ID"
  /** The index has no document with the given id, or nothing from the given source. */
  | "UNKNOWN_ID"
  /** A field, column or sheet was named that the documents or the input do not have. */
  | "UNKNOWN_FIELD"
  /** There are no documents to work on, or too few of them share a word to fit a model. */
  | "EMPTY_CORPUS"
  /** There is no index at the given path. */
  | "INDEX_MISSING"
  /** The file at the given path is not a Latent index. */
  | "NOT_AN_INDEX"
  /** The index has a newer file format than this version of Latent can read. Upgrade the package. */
  | "INDEX_TOO_NEW"
  /** The index file is corrupt. Restore it from a backup, or delete it and index the sources again. */
  | "INDEX_DAMAGED"
  /** The index is locked by another write or a long read. Try again when that has finished. */
  | "INDEX_BUSY"
  /** The index was closed, or its file was replaced by one of an earlier format. Open it again. */
  | "INDEX_CLOSED"
  /**
   * Something that Latent needs is missing: better-sqlite3 for this version of Node, Latent's own files (as
   * after bundling), or a program or matching version of Latent for a fit on Spark.
   */
  | "NOT_INSTALLED"
  /** The explorer's server cannot listen on its port. */
  | "PORT_UNAVAILABLE"
  /** Spark did not start, or a Spark job failed. The message contains Spark's reason. */
  | "SPARK_FAILED"
  /** An iterative method, such as the SVD, a factor fit or a rotation, did not reach its tolerance. */
  | "NOT_CONVERGED"
  /** The correlation matrix of a factor analysis is singular, or is not positive definite. */
  | "SINGULAR_MATRIX"
  /** A factor analysis was asked for more factors than the data can support. */
  | "TOO_MANY_FACTORS"
  /**
   * A kernel or a worker thread threw an unexpected exception, which is the `cause`, or an internal check
   * failed.
   */
  | "INTERNAL";

/** The optional details of a `LatentError`: the standard `cause`, and the option concerned. */
type Details = ErrorOptions & {
  /** The name of the option that caused the error, or that would resolve it. */
  readonly option?: string;
};

/**
 * The error class for all of the library's failures. Test `code` in a program; the message explains the cause
 * and the remedy to a person.
 */
export class LatentError extends Error {
  /** The name of the error class, which is always "LatentError". */
  override readonly name: string = "LatentError";
  /** The reason for the failure, as a stable code. */
  readonly code: ErrorCode;
  /** The name of the option that caused the error, or that would resolve it, if there is one. */
  readonly option: string | undefined;
  readonly #unworded: string;

  /** Creates an error. Unless `details` names an option, `option` is the first one that the message names. */
  constructor(code: ErrorCode, message: string, details?: Details) {
    super(formatMentions(message), details);
    this.code = code;
    this.option = details?.option ?? firstOption(message);
    this.#unworded = message;
  }

  /**
   * Returns an error's message with the markers of mentions.ts still around its option names. The library
   * uses this to pass errors between threads.
   */
  static unworded(error: Error): string {
    return #unworded in error ? error.#unworded : error.message;
  }
}

function errorFactory(code: ErrorCode): (message: string, details?: Details) => LatentError {
  return (message, details) => new LatentError(code, message, details);
}

export const invalidInput = errorFactory("INVALID_INPUT");
export const invalidOption = errorFactory("INVALID_OPTION");
export const limitExceeded = errorFactory("LIMIT_EXCEEDED");

/**
 * Returns `cause` if it is a LatentError, and otherwise wraps it in an INTERNAL error that says `what`
 * failed.
 */
export function asLatentError(what: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  const message = cause instanceof Error ? cause.message : String(cause);
  return new LatentError("INTERNAL", `${what} failed: ${message}`, { cause });
}
