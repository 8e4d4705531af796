// What latent.js, its worker and the exporter agree on.
import type { SearchOptions } from "./page/api.js";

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
      readonly options: { readonly limit?: number };
    };

/** One without a call withdraws the earlier one of its number. */
export interface Request {
  readonly number: number;
  readonly call?: Call;
}

export interface Reply {
  readonly number: number;
  readonly result?: unknown;
  readonly error?: { readonly code: string; readonly message: string };
}
