// What latent.js, its worker and the exporter agree on.
import type { ListOptions, RelatedOptions, SearchOptions } from "./page/api.js";

/** It lies beside latent.js, and is the one file that must not be cached. */
export const MANIFEST = "latent.json";

/** Its paths are relative to its own folder. */
export interface Manifest {
  /** The folder of this export's files, named by their content. */
  readonly data: string;
  /** The site's root. */
  readonly root: string;
}

export type Call =
  | { readonly name: "prepare" }
  | { readonly name: "search"; readonly query: string; readonly options: Omit<SearchOptions, "signal"> }
  | {
      readonly name: "related";
      readonly names: readonly string[];
      readonly options: RelatedOptions;
    }
  | { readonly name: "list"; readonly options: ListOptions };

/** One without a call withdraws the earlier one of its number. */
export interface Request {
  readonly number: number;
  readonly call?: Call;
}

/** The worker sends this number as soon as its script has run. */
export const STARTED = -1;

/** A file that has not come after this long counts as failed. */
export const PATIENCE_MILLISECONDS = 30_000;

export interface Reply {
  /** `STARTED` in the one message that answers no call. */
  readonly number: number;
  readonly result?: unknown;
  readonly error?: { readonly code: string; readonly message: string };
}
