// Lets a message name an option or a method, so that the library can show it as code and the `latent` command
// as a flag. `mention` marks the name by putting it between NUL characters, which no path or command-line
// argument can contain, so it is not confused with the user's own text. `formatMentions` formats the marked
// names when the message leaves the library.

/** The pattern for a JSON array of one or more paths. */
const PATHS = String.raw`\[(?:"(?:[^"\\\0-\x1f]|\\["\\bfnrt]|\\u[\da-f]{4})*"(?:,(?=")|(?=\])))+\]`;
const NUMBERS = String.raw`\[[-+.,e\d ]+\]`;
const MENTION = new RegExp(
  String.raw`\0((\w+)(?:: (${PATHS}|${NUMBERS}|[\w":]+)|\((?:\{ sources: )?(${PATHS}|)(?: \})?\))?)\0`,
  "g",
);

/**
 * Formats one mention of an option or method in a message. `text` is the whole mention, and `name` the option
 * or method. `value` is the option's value, if given. `call` is defined only for a method: it is the JSON
 * array of the paths passed to it, or "".
 */
export type MentionFormatter = (text: string, name: string, value?: string, call?: string) => string;

let wording: MentionFormatter = (text) => `\`${text}\``;

/**
 * Marks an option or a method call for use in a message. Write `text` as a program would: `prune`, `missing:
 * "mean"`, `refit()` or `remove({ sources: ["/notes"] })`.
 */
export function mention(text: string): string {
  return `\0${text}\0`;
}

/** Sets how messages on this thread show options and methods. The `latent` command uses it to show its flags. */
export function setMentionFormatter(other: MentionFormatter): void {
  wording = other;
}

/** Formats each option or method that `mention` has marked in a message, with this thread's formatter. */
export function formatMentions(message: string): string {
  return message.replace(MENTION, (_, ...[text, name, value, call]: string[]) =>
    wording(text, name, value, call),
  );
}

/** Removes the sentences of a message that mention an option or a method, which a report's reader cannot use. */
export function withoutAdvice(message: string): string {
  return message
    .split(/(?<=\.) /)
    .filter((sentence) => !sentence.includes("\0"))
    .join(" ");
}

/**
 * Returns a copy of a result, with the mentions of options formatted in its warnings and its reasons for
 * skipping files. A worker thread leaves this step to its caller, whose formatter may differ.
 */
export function withFormattedNotes<Result>(result: Result): Result {
  const { warnings, skipped } = (result ?? {}) as { warnings?: string[]; skipped?: { reason: string }[] };
  return {
    ...result,
    ...(warnings && { warnings: warnings.map(formatMentions) }),
    ...(skipped && { skipped: skipped.map((file) => ({ ...file, reason: formatMentions(file.reason) })) }),
  };
}

/** Returns the name of the first option, as opposed to a method, that is mentioned in an unformatted message. */
export function firstOption(message: string): string | undefined {
  return [...message.matchAll(MENTION)].find(([, , , , call]) => call === undefined)?.[2];
}

const MAX_NAMED = 20;

/** Joins the first 20 names (of files, ids or fields) for a message, followed by a count of any that remain. */
export function abbreviatedList(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}
