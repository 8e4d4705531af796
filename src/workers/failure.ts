import { type ErrorCode, LatentError } from "../errors.js";

/**
 * An error as plain data, for passing between threads. Structured cloning of an Error would lose its class
 * and code.
 */
export interface Failure {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
  readonly code?: string;
  readonly option?: string;
  readonly cause?: Failure;
}

export function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { name: "Error", message: String(error) };
  const { name, stack, code, option, cause } = error as Partial<LatentError> & Error;
  const message = LatentError.unworded(error);
  return { name, message, stack, code, option, cause: cause === undefined ? undefined : toFailure(cause) };
}

export function toError({ cause, message, ...fields }: Failure): Error {
  const options = cause && { cause: toError(cause) };
  const error =
    fields.name === "LatentError"
      ? new LatentError(fields.code as ErrorCode, message, options)
      : new Error(message, options);
  return Object.assign(error, fields);
}
