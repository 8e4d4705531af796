// The messages between latent.js and its web worker, and the manifest that the exporter writes for them.
import type { ListOptions, RelatedOptions, SearchOptions } from "./page/api.js";

/** The file name of the manifest, which is beside latent.js. It is the only file that must not be cached. */
export const MANIFEST = "latent.json";

/** The manifest, which points to the current export. Its paths are relative to the manifest's own folder. */
export interface Manifest {
  /** The folder of this export's data files, which is named by a hash of their content. */
  readonly data: string;
  /** The relative URL of the site's root, against which the pages' URLs are resolved. */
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

/**
 * A message from the page to the worker. A request without a `call` cancels the earlier request with the same
 * number.
 */
export interface Request {
  readonly number: number;
  readonly call?: Call;
}

/** The reply number that the worker sends as soon as its script has run, to show that it has started. */
export const STARTED = -1;

/** The time after which the fetch of a file counts as failed. */
export const FETCH_TIMEOUT_MILLISECONDS = 30_000;

export interface Reply {
  /** The number of the request that this reply answers, or `STARTED` in the worker's first message. */
  readonly number: number;
  readonly result?: unknown;
  readonly error?: { readonly code: string; readonly message: string };
}
