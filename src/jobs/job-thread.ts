import type { Readable } from "node:stream";
import type { MessagePort } from "node:worker_threads";
import { invalidOption } from "../errors.js";
import { transferListOf } from "../transfer.js";
import { Remote } from "../workers/remote.js";
import { type JobCallbacks, movingImage } from "./context.js";
import type { HandleOptions, IndexHandle } from "./handle.js";
import type { Arguments, JobName, Result } from "./run.js";

export interface JobWorkerData {
  readonly path: string;
  readonly options: HandleOptions;
}

export interface JobRequest {
  readonly name: JobName;
  readonly values: unknown[];
  /**
   * Two integers in shared memory, written by the calling thread. `flags[0]` is set to 1 to abort the job,
   * and `flags[1]` counts the progress reports that the caller has handled.
   */
  readonly flags: Int32Array;
  /** The port on which the worker requests documents to add. Each message is answered with the next batch. */
  readonly batches?: MessagePort;
}

/** A worker thread that runs jobs one at a time, with its own connection to the index. */
export class JobThread {
  readonly #remote: Remote<JobRequest, unknown>;
  /** Resolves once the worker has received its copy of an in-memory index. Undefined if it needs no copy. */
  readonly #ready: Promise<void> | undefined;
  #unfinished: number = 0;
  #isRetired: boolean = false;

  /**
   * Starts the worker. If `reads` is true and the index is in memory, the worker receives a copy of its
   * current version. `input` becomes the worker's standard input.
   */
  constructor(
    { path, options, session }: IndexHandle,
    { reads, input }: { reads: boolean; input?: Readable },
  ) {
    this.#remote = new Remote("jobs.worker.cjs", { path, options } satisfies JobWorkerData, input);
    // If sending the copy fails, the worker is closed, so that the next job fails too.
    if (reads && session.isInMemory)
      this.#ready = movingImage({ image: session.image() })
        .then((image) => this.#send("adopt", [image], {}))
        .catch(() => this.#remote.close());
  }

  get isUsable(): boolean {
    return !this.#isRetired && !this.#remote.hasEnded;
  }

  /**
   * Runs a job on the worker. An abort, or an error thrown by a callback, asks the job to stop. The promise
   * settles only when the job ends, and still resolves if the job finished first.
   */
  async run<Name extends JobName>(
    name: Name,
    values: Arguments<Name>,
    links: JobCallbacks = {},
  ): Promise<Result<Name>> {
    this.#unfinished++;
    try {
      if (this.#ready) await this.#ready;
      return await this.#send(name, values, links);
    } finally {
      this.#unfinished--;
      if (this.#isRetired) this.retire();
    }
  }

  /** Ends the worker once it has finished its current jobs, which frees all of its memory. */
  retire(): void {
    this.#isRetired = true;
    if (this.#unfinished === 0) void this.#remote.close();
  }

  async #send<Name extends JobName>(
    name: Name,
    values: Arguments<Name>,
    { signal, onProgress, nextBatch }: JobCallbacks,
  ): Promise<Result<Name>> {
    signal?.throwIfAborted();
    const flags = new Int32Array(new SharedArrayBuffer(8));
    let failure: { error: unknown } | undefined;
    const fail = (error: unknown): void => {
      failure ??= { error };
      Atomics.store(flags, 0, 1);
    };
    const onAbort = (): void => fail(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    const channel = nextBatch && new (process.getBuiltinModule("node:worker_threads").MessageChannel)();
    channel?.port1.on(
      "message",
      () => void nextBatch?.().then((batch) => channel.port1.postMessage(batch), fail),
    );
    try {
      const request = { name, values, flags, batches: channel?.port2 };
      return (await this.#remote.call(
        request,
        [...values.flatMap((value) => transferListOf(value) ?? []), ...(channel ? [channel.port2] : [])],
        {
          onProgress(progress): void {
            try {
              if (!failure) onProgress?.(progress);
            } catch (error) {
              fail(error);
            }
            Atomics.add(flags, 1, 1);
          },
        },
      )) as Result<Name>;
    } catch (error) {
      if ((error as Error).name === "DataCloneError")
        throw invalidOption(`The arguments of this call must be plain data: ${(error as Error).message}`);
      throw failure ? failure.error : error;
    } finally {
      signal?.removeEventListener("abort", onAbort);
      channel?.port1.close();
    }
  }
}
