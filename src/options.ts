// Validators for the options that a caller passes. Each throws an INVALID_OPTION error that names the option.
import { invalidOption, type LatentError } from "./errors.js";
import { mention } from "./mentions.js";

function invalid(name: string, fault: string): LatentError {
  return invalidOption(`${mention(name)} ${fault}.`);
}

export function wholeNumber(name: string, value: unknown, minimum: number = 1): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= minimum) return value;
  const wanted = minimum === 1 ? "a positive whole number" : `a whole number of at least ${minimum}`;
  throw invalid(name, `must be ${wanted}, not ${String(value)}`);
}

/** Returns the value of an option, or throws unless it is strictly between 0 and 1. */
export function fraction(name: string, value: number): number {
  if (value > 0 && value < 1) return value;
  throw invalid(name, `must lie between 0 and 1, not ${value}`);
}

/** Returns the value of an option, or throws unless it is a number from 0 to 1 inclusive. */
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

/**
 * Throws if any of the named options is set to a value other than false. The message is the option's name
 * followed by `fault`.
 */
export function rejectOptions<Options extends object>(
  options: Options,
  names: readonly (keyof Options & string)[],
  fault: string,
): void {
  const given = names.find((name) => options[name] !== undefined && options[name] !== false);
  if (given !== undefined) throw invalid(given, fault);
}

/** Returns a set of option names as an object, so that the compiler can check that it covers an options type. */
export function optionNames<Name extends string>(...names: Name[]): Record<Name, true> {
  return Object.fromEntries(names.map((name) => [name, true])) as Record<Name, true>;
}

export const JOB_OPTIONS = optionNames("onProgress", "signal", "threads");

/**
 * Returns the options, or throws if one is not in `known`. A misspelt option would otherwise be silently
 * ignored.
 */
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
