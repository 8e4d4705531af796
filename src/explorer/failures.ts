import { type ErrorCode, LatentError } from "../errors.js";

/** The library's codes, and those of faults that only HTTP has. */
const STATUSES = {
  INVALID_OPTION: 400,
  INVALID_INPUT: 400,
  AMBIGUOUS_INPUT: 400,
  UNKNOWN_FIELD: 400,
  FORBIDDEN: 403,
  UNKNOWN_ID: 404,
  UNKNOWN_ROUTE: 404,
  READ_ONLY: 405,
  DUPLICATE_ID: 409,
  EMPTY_CORPUS: 409,
  LIMIT_EXCEEDED: 413,
  NOT_CONVERGED: 422,
  SINGULAR_MATRIX: 422,
  TOO_MANY_FACTORS: 422,
  UNREADABLE: 500,
  UNWRITABLE: 500,
  NOT_AN_INDEX: 500,
  INDEX_TOO_NEW: 500,
  INDEX_DAMAGED: 500,
  PORT_UNAVAILABLE: 500,
  NOT_INSTALLED: 500,
  INTERNAL: 500,
  INDEX_MISSING: 503,
  INDEX_BUSY: 503,
  INDEX_CLOSED: 503,
} as const satisfies Record<ErrorCode, number> & Record<string, number>;

/** The answer to a request, in a form that can pass between threads. */
export interface Reply {
  readonly status: number;
  readonly json: string;
}

export function refusal(code: keyof typeof STATUSES, message: string): Reply {
  return { status: STATUSES[code], json: JSON.stringify({ error: { code, message } }) };
}

export function failure(error: unknown): Reply {
  const message = error instanceof Error ? error.message : String(error);
  return refusal(error instanceof LatentError ? error.code : "INTERNAL", message);
}
