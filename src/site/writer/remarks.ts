import { firstNames } from "../../mentions.js";

/** The names of documents, grouped by what is to be said of them. */
export class Remarks {
  readonly #names: Map<string, string[]> = new Map();

  add(reason: string, name: string): void {
    if (!this.#names.get(reason)?.push(name)) this.#names.set(reason, [name]);
  }

  /** The first few names that have this reason, or undefined if none has. */
  namesOf(reason: string): string | undefined {
    const names = this.#names.get(reason);
    return names && firstNames(names);
  }

  /** A warning for each reason, which says that its documents were left out. */
  asLeftOut(): string[] {
    return Array.from(this.#names, ([reason, names]) => `Left out, as ${reason}: ${firstNames(names)}.`);
  }
}
