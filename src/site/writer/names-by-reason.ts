import { appendTo } from "../../arrays.js";
import { abbreviatedList } from "../../mentions.js";

/** Collects the names of documents, grouped by the reason why they were left out or refused. */
export class NamesByReason {
  readonly #names: Map<string, string[]> = new Map();

  add(reason: string, name: string): void {
    appendTo(this.#names, reason, name);
  }

  /** Returns the first few names with this reason, formatted for a message, or undefined if there are none. */
  namesOf(reason: string): string | undefined {
    const names = this.#names.get(reason);
    return names && abbreviatedList(names);
  }

  /** Returns one warning for each reason, which names the documents that were left out for it. */
  leftOutWarnings(): string[] {
    return Array.from(this.#names, ([reason, names]) => `Left out, as ${reason}: ${abbreviatedList(names)}.`);
  }
}
