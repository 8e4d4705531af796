import { type ErrorCode, LatentError } from "../errors.js";

/** The library's error codes, plus the codes of errors that arise only in the HTTP server. */
type Code = ErrorCode | "FORBIDDEN" | "UNKNOWN_ROUTE" | "READ_ONLY";

/** The error codes that map to each HTTP status. Any other code is the server's own fault, and gets 500. */
const STATUSES: Record<number, readonly Code[]> = {
  400: ["INVALID_OPTION", "INVALID_INPUT", "AMBIGUOUS_INPUT", "UNKNOWN_FIELD"],
  403: ["FORBIDDEN"],
  404: ["UNKNOWN_ID", "UNKNOWN_ROUTE"],
  405: ["READ_ONLY"],
  409: ["DUPLICATE_ID", "EMPTY_CORPUS"],
  413: ["LIMIT_EXCEEDED"],
  422: ["NOT_CONVERGED", "SINGULAR_MATRIX", "TOO_MANY_FACTORS"],
  503: ["INDEX_MISSING", "INDEX_BUSY", "INDEX_CLOSED"],
};

/** The HTTP status and the JSON body of a response. */
export interface Reply {
  readonly status: number;
  readonly json: string;
}

export function errorReply(code: Code, message: string): Reply {
  const [status] = Object.entries(STATUSES).find(([, codes]) => codes.includes(code)) ?? [500];
  return { status: Number(status), json: JSON.stringify({ error: { code, message } }) };
}

export function exceptionReply(error: unknown): Reply {
  const message = error instanceof Error ? error.message : String(error);
  return errorReply(error instanceof LatentError ? error.code : "INTERNAL", message);
}
