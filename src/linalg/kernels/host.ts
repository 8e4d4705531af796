import { LatentError } from "../../errors.js";

/** A worker thread that runs parts of a `Team`'s kernel calls. */
export interface Helper {
  /** Sends the helper thread the memory of the next heap that its team will use. */
  share(memory: WebAssembly.Memory): void;
  /** Returns the errors that kernels have thrown on the helper thread since the last call of this method. */
  errors(): unknown[];
  close(): void;
}

/**
 * The platform services that the kernels need. node-host.ts installs them in Node, and site/worker/main.ts in
 * a browser.
 */
export interface Host {
  /** True if the kernels were built for shared memory. The browser's build is not: see asconfig.json. */
  readonly sharesMemory: boolean;
  /** Returns the compiled WebAssembly module of the kernels. */
  kernels(): WebAssembly.Module;
  /** Returns the number of threads that a job may use, including the calling thread. */
  threadCount(requested: number | undefined): number;
  /** Starts a helper thread that takes work from a team's job board. Never called on a single-threaded host. */
  startHelper(board: Int32Array): Helper;
}

let installed: Host | undefined;

export function installHost(host: Host): void {
  installed = host;
}

export function host(): Host {
  if (installed) return installed;
  throw new LatentError("INTERNAL", "No host has been installed for the kernels.");
}
