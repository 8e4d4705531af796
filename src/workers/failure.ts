import { type ErrorCode, LatentError } from "../errors.js";

/** An error in a form that can pass between threads. A message between them would lose its class and its code. */
export interface Failure {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  readonly code?: string;
  readonly cause?: Failure;
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { name: "Error", message: String(error) };
  const { name, message, stack, code, cause } = error as NodeJS.ErrnoException;
  return { name, message, stack, code, cause: cause === undefined ? undefined : toFailure(cause) };
}

export function toError({ cause, ...fields }: Failure): Error {
  const options = cause && { cause: toError(cause) };
  const error =
    fields.name === "LatentError"
      ? new LatentError(fields.code as ErrorCode, fields.message, options)
      : new Error(fields.message, options);
  return Object.assign(error, fields);
}

/** A LatentError as it is. Any other error becomes the cause of one that says `what` failed. */
export function asLatentError(what: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  return new LatentError("INTERNAL", `${what} failed: ${toFailure(cause).message}`, { cause });
}
