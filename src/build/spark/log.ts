// Extracts short, readable messages from Spark's logs and exceptions.

/** Matches the start of a log line that reports an exception, in Java's, Python's or Spark's own format. */
const EXCEPTION = /^(?:Caused by: |: )?(?:[\w.$]*(?:Exception|Error): |\[[A-Z_.]+\] )/;
/** Matches the text around an exception's message, such as class names, error codes and traceback headers. */
const WRAPPING =
  /^.*(?:(?:Exception|Error): |\[[A-Z_.]+\] )|\s*SQLSTATE: \w+|Exception thrown in awaitResult:|Traceback \(most recent call last\):/g;
const MAX_LINES = 3;

/** Returns true if a log line could help to explain a failure: it is neither indented nor at the INFO level. */
export function isDiagnostic(line: string): boolean {
  return /^\S/.test(line) && !line.includes(" INFO ");
}

/** Returns the first few distinct exception messages in a log, or its last lines if it has no exception. */
export function failureReasonIn(text: string): string {
  const lines = text.split("\n").filter(isDiagnostic);
  const messages = lines.flatMap((line) => (EXCEPTION.test(line) && line.replace(WRAPPING, "").trim()) || []);
  return (messages.length > 0 ? [...new Set(messages)].slice(0, MAX_LINES) : lines.slice(-MAX_LINES)).join(
    "\n",
  );
}

/**
 * Returns a warning if a log line shows that the job is waiting. Spark retries an unreachable master for a
 * minute, and waits for an executor for ever.
 */
export function waitWarningIn(line: string): string | undefined {
  const master = /Failed to connect to master (\S+)/.exec(line)?.[1];
  if (master !== undefined) return `Spark cannot reach the master at ${master}, and is trying again.`;
  return line.includes("Initial job has not accepted any resources")
    ? "Spark is waiting for an executor. Check that the master has workers, with the memory and the cores that the job asks for."
    : undefined;
}

export function unknownOptionIn(text: string): string | undefined {
  return /^Error: Unrecognized option:? '?([^\s']+)/m.exec(text)?.[1];
}
