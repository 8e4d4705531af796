import { type Command, InvalidArgumentError } from "commander";

export function positiveInteger(text: string): number {
  if (/^\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a positive whole number.");
}

export function naturalNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function finiteNumber(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number.");
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Rejects a second, different value for an option. Commander would otherwise silently replace the first. */
export function onlyOnce(value: string, earlier: string | undefined): string {
  if (earlier === undefined || earlier === value) return value;
  throw new InvalidArgumentError(`The option takes one value, and has been given '${earlier}' already.`);
}

/** Splits a comma-separated value, and appends its items to those from earlier uses of the option. */
export function commaList(text: string, earlier: readonly string[] = []): string[] {
  // An item in double quotes may contain commas.
  const parts = text.match(/"[^"]*"|[^,"\s][^,]*/g) ?? [];
  return [...earlier, ...parts.map((part) => part.trim().replace(/^"(.*)"$/, "$1"))];
}

/** Adds a subcommand with a --json option, and with examples in its help text. */
export function addCommand(program: Command, usage: string, summary: string, examples: string[]): Command {
  return program
    .command(usage)
    .description(summary)
    .option("--json", "print the result as one JSON value")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`);
}
