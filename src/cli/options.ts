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

/** Collects a repeatable option. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Refuses a second value, which commander would otherwise put in the place of the first. */
export function onlyOnce(value: string, earlier: string | undefined): string {
  if (earlier === undefined || earlier === value) return value;
  throw new InvalidArgumentError(`The option takes one value, and has been given '${earlier}' already.`);
}

/** Collects a repeatable list. */
export function commaList(text: string, earlier: readonly string[] = []): string[] {
  // Quotes keep a comma inside a name.
  const parts = text.match(/"[^"]*"|[^,"\s][^,]*/g) ?? [];
  return [...earlier, ...parts.map((part) => part.trim().replace(/^"(.*)"$/, "$1"))];
}

/** Adds a command that has --json, and examples in its help. */
export function addCommand(program: Command, usage: string, summary: string, examples: string[]): Command {
  return program
    .command(usage)
    .description(summary)
    .option("--json", "print the result as one JSON value")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`);
}
