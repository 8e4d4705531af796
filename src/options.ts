// Checks of the options that a caller gives. Each failure names its option.
import { invalidOption, type LatentError } from "./errors.js";
import { mention } from "./mentions.js";

function invalid(name: string, fault: string): LatentError {
  return invalidOption(`${mention(name)} ${fault}.`);
}

export function wholeNumber(name: string, value: unknown, least: number = 1): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
  const wanted = least === 1 ? "a positive whole number" : `a whole number of at least ${least}`;
  throw invalid(name, `must be ${wanted}, not ${String(value)}`);
}

export function fraction(name: string, value: number): number {
  if (value > 0 && value < 1) return value;
  throw invalid(name, `must lie between 0 and 1, not ${value}`);
}

export function share(name: string, value: number): number {
  if (typeof value === "number" && value >= 0 && value <= 1) return value;
  throw invalid(name, `must be a number from 0 to 1, not ${value}`);
}

export function stringList(name: string, value: unknown): string[] {
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value;
  throw invalid(name, "must be an array of strings");
}

export function oneOf<Choice extends string>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw invalid(name, `must be one of ${choices.join(", ")}, not ${String(value)}`);
}

/** Throws if one of these options is set. `fault` completes a sentence that starts with its name. */
export function refuse<Options extends object>(
  options: Options,
  names: readonly (keyof Options & string)[],
  fault: string,
): void {
  const given = names.find((name) => options[name] !== undefined && options[name] !== false);
  if (given !== undefined) throw invalid(given, fault);
}

/** A set of names, as an object, so that the compiler can tell whether it covers a type of options. */
export function optionNames<Name extends string>(...names: Name[]): Record<Name, true> {
  return Object.fromEntries(names.map((name) => [name, true])) as Record<Name, true>;
}

export const JOB_OPTIONS = optionNames("onProgress", "signal", "threads");

/** Returns the options, unless one is unknown: a misspelt option would otherwise be passed over in silence. */
export function checkOptions<Options extends object>(
  options: Options,
  known: Record<keyof NoInfer<Options>, true>,
): Options {
  for (const [option, value] of Object.entries(options ?? {})) {
    if (value === undefined || Object.hasOwn(known, option)) continue;
    const message = `There is no option "${option}" here. The options are ${Object.keys(known).sort().join(", ")}.`;
    throw invalidOption(message, { option });
  }
  return options ?? {};
}
