// What Spark's logs and exceptions come to, for a person.

/** The start of a line that states an exception, in Java, Python or Spark's own form. */
const EXCEPTION = /^(?:Caused by: |: )?(?:[\w.$]*(?:Exception|Error): |\[[A-Z_.]+\] )/;
/** What stands around the message there. */
const WRAPPING =
  /^.*(?:(?:Exception|Error): |\[[A-Z_.]+\] )|\s*SQLSTATE: \w+|Exception thrown in awaitResult:|Traceback \(most recent call last\):/g;
const MOST_LINES = 3;

/** Whether a line of a log is worth keeping in case the job fails. */
export function isTelling(line: string): boolean {
  return /^\S/.test(line) && !line.includes(" INFO ");
}

/** The first exception and its causes; or, if there is none, the last lines. */
export function reasonIn(text: string): string {
  const lines = text.split("\n").filter(isTelling);
  const messages = lines.flatMap((line) => (EXCEPTION.test(line) && line.replace(WRAPPING, "").trim()) || []);
  return (messages.length > 0 ? [...new Set(messages)].slice(0, MOST_LINES) : lines.slice(-MOST_LINES)).join(
    "\n",
  );
}

/** Why the job is waiting, if this line says. Spark waits for a minute in one case, and for ever in the other. */
export function delayIn(line: string): string | undefined {
  const master = /Failed to connect to master (\S+)/.exec(line)?.[1];
  if (master !== undefined) return `Spark cannot reach the master at ${master}, and is trying again.`;
  return line.includes("Initial job has not accepted any resources")
    ? "Spark is waiting for an executor. Check that the master has workers, with the memory and the cores that the job asks for."
    : undefined;
}

export function unknownOptionIn(text: string): string | undefined {
  return /^Error: Unrecognized option:? '?([^\s']+)/m.exec(text)?.[1];
}
