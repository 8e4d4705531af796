import type { Readable } from "node:stream";
import type { MessagePort } from "node:worker_threads";
import { invalidOption } from "../errors.js";
import { buffersOf } from "../moving.js";
import { Remote } from "../workers/remote.js";
import { type JobLinks, movingImage } from "./context.js";
import type { HandleOptions, IndexHandle } from "./handle.js";
import type { Arguments, JobName, Result } from "./run.js";

/** The index that a thread works on. */
export interface Workplace {
  readonly path: string;
  readonly options: HandleOptions;
}

export interface JobRequest {
  readonly name: JobName;
  readonly values: unknown[];
  /** The caller sets the first number to stop the job, and counts in the second the reports of progress that it has seen. */
  readonly flags: Int32Array;
  /** Each message to this port is answered with the next batch of documents. */
  readonly batches?: MessagePort;
}

/** A worker that runs jobs in turn, with a connection of its own to the index. */
export class JobThread {
  readonly #remote: Remote<JobRequest, unknown>;
  /** This ends when the thread has its copy of an index in memory. */
  readonly #ready: Promise<void> | undefined;
  #unfinished: number = 0;
  #isRetired: boolean = false;

  /** A thread that `reads` an index in memory gets a copy of it as it is now. */
  constructor(
    { path, options, session }: IndexHandle,
    { reads, input }: { reads: boolean; input?: Readable },
  ) {
    this.#remote = new Remote("jobs.worker.cjs", { path, options } satisfies Workplace, input);
    // If this fails, the thread has ended, and so the next job fails too.
    if (reads && session.isInMemory)
      this.#ready = movingImage({ image: session.image() })
        .then((image) => this.#send("adopt", [image], {}))
        .catch(() => this.#remote.close());
  }

  get isUsable(): boolean {
    return !this.#isRetired && !this.#remote.hasEnded;
  }

  /** An abort, or an error in a callback, stops the job. The call then ends as the job does, which may have finished first. */
  async run<Name extends JobName>(
    name: Name,
    values: Arguments<Name>,
    links: JobLinks = {},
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

  /** Ends the thread once it has finished its jobs, which frees all the memory that it took. */
  retire(): void {
    this.#isRetired = true;
    if (this.#unfinished === 0) void this.#remote.close();
  }

  async #send<Name extends JobName>(
    name: Name,
    values: Arguments<Name>,
    { signal, onProgress, nextBatch }: JobLinks,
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
        [...values.flatMap((value) => buffersOf(value) ?? []), ...(channel ? [channel.port2] : [])],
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
