import { LatentError } from "../../errors.js";

/** A thread that takes parts of a team's kernel calls. */
export interface Helper {
  /** Hands it the memory of the team's next heap. */
  share(memory: WebAssembly.Memory): void;
  /** What its kernels have thrown since this was last asked. */
  errors(): unknown[];
  close(): void;
}

/** All that the kernels need of the platform. A program installs one at its entry point: see node-host.ts. */
export interface Host {
  /** Whether its kernels were built for memory that threads share. Those for a browser are not: see asconfig.json. */
  readonly sharesMemory: boolean;
  /** The kernels, compiled. */
  kernels(): WebAssembly.Module;
  /** The threads that a job may use, the calling one included. */
  threadCount(requested: number | undefined): number;
  /** Starts a helper on a team's job board. A host with one thread is never asked to. */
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
