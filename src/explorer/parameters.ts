import { invalidOption, limitExceeded } from "../errors.js";

/** The maximum sizes and counts that one API request may ask for. */
export const LIMITS = {
  characters: 2000,
  hits: 200,
  offset: 10_000,
  conditions: 8,
  facets: 12,
  ids: 50,
  topics: 100,
  topicId: 2000,
  topicTerms: 50,
  topicDocuments: 20,
  listed: 2000,
  groups: 1000,
  points: 20_000,
} as const;

/** Reads and validates the parameters of a query string. An absent optional parameter is read as undefined. */
export class Parameters {
  readonly #query: URLSearchParams;

  constructor(query: string) {
    this.#query = new URLSearchParams(query);
  }

  list(name: string, max: number): string[] {
    const values = this.#query.getAll(name);
    if (values.length > max) throw limitExceeded(`A request takes at most ${max} of "${name}".`);
    if (values.some(({ length }) => length > LIMITS.characters))
      throw limitExceeded(`"${name}" can have at most ${LIMITS.characters} characters.`);
    return values;
  }

  optional(name: string): string | undefined {
    return this.list(name, 1).at(0);
  }

  required(name: string, max: number = 1): string[] {
    const values = this.list(name, max);
    if (values.length > 0) return values;
    throw invalidOption(`The request needs the parameter "${name}".`);
  }

  count(name: string, max: number, min: number = 1): number | undefined {
    const text = this.optional(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw invalidOption(`"${name}" must be a whole number from ${min} to ${max}.`);
  }

  share(name: string): number | undefined {
    const text = this.optional(name);
    if (text === undefined) return undefined;
    if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
    throw invalidOption(`"${name}" must be a number from 0 to 1.`);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.optional(name) as Choice | undefined;
    if (text === undefined || choices.includes(text)) return text;
    throw invalidOption(`"${name}" must be one of ${choices.join(", ")}.`);
  }

  flag(name: string): boolean {
    return this.choice(name, ["true", "false"]) === "true";
  }
}
