// How a message names an option or a call. `mention` sets the name between NULs, which no path or argument can hold, so
// it is never confused with the user's own text. `worded` puts it into words as the message leaves the library.

/** A list of paths, in JSON. */
const PATHS = String.raw`\[(?:"(?:[^"\\\0-\x1f]|\\["\\bfnrt]|\\u[\da-f]{4})*"(?:,(?=")|(?=\])))+\]`;
const NUMBERS = String.raw`\[[-+.,e\d ]+\]`;
const MENTION = new RegExp(
  String.raw`\0((\w+)(?:: (${PATHS}|${NUMBERS}|[\w":]+)|\((?:\{ sources: )?(${PATHS}|)(?: \})?\))?)\0`,
  "g",
);

/** `value` is an option's value. `call` is set for a call: the paths that it is given, or "". */
export type Wording = (text: string, name: string, value?: string, call?: string) => string;

let wording: Wording = (text) => `\`${text}\``;

/** `text` is as a program would write it: prune, missing: "mean", refit(), or remove({ sources: ["/notes"] }). */
export function mention(text: string): string {
  return `\0${text}\0`;
}

/** For the entry point of a command, whose user knows flags and not options. It holds for this thread. */
export function useWording(other: Wording): void {
  wording = other;
}

export function worded(message: string): string {
  return message.replace(MENTION, (_, ...[text, name, value, call]: string[]) =>
    wording(text, name, value, call),
  );
}

/** Drops the sentences that name an option or a call, for a reader who runs nothing. */
export function withoutAdvice(message: string): string {
  return message
    .split(/(?<=\.) /)
    .filter((sentence) => !sentence.includes("\0"))
    .join(" ");
}

/** Words the warnings of a result, and its reasons for skipping files. A worker leaves that to the thread that called it. */
export function withWordedNotes<Result>(result: Result): Result {
  const { warnings, skipped } = (result ?? {}) as { warnings?: string[]; skipped?: { reason: string }[] };
  return {
    ...result,
    ...(warnings && { warnings: warnings.map(worded) }),
    ...(skipped && { skipped: skipped.map((file) => ({ ...file, reason: worded(file.reason) })) }),
  };
}

export function firstOption(message: string): string | undefined {
  return [...message.matchAll(MENTION)].find(([, , , , call]) => call === undefined)?.[2];
}

const MOST_NAMED = 20;

/** The first of some files, ids or fields, as a message lists them. */
export function firstNames(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}
