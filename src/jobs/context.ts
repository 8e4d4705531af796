import { moving } from "../moving.js";
import type { JobOptions } from "../progress.js";
import type { DocumentContent } from "../store/document-store.js";
import type { IndexHandle } from "./handle.js";

/** What a job is given beside its arguments: all that cannot be copied to another thread. */
export interface JobLinks extends Pick<JobOptions, "signal" | "onProgress"> {
  /** Resolves with more of the documents to add, or with undefined at their end. */
  readonly nextBatch?: () => Promise<DocumentContent[] | undefined>;
}

export interface JobContext extends JobLinks {
  readonly index: IndexHandle;
  /** On a worker, resolves when the caller has seen all progress so far, and so has had its chance to abort. */
  readonly catchUp?: () => Promise<void>;
}

/** Rejects with the signal's reason as soon as that is aborted. */
export function untilAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A value that may have the image of an index in memory. */
export interface WithImage {
  readonly image?: Uint8Array;
}

/** SQLite's own buffer cannot move to another thread, and copying it into one that can is faster than cloning it. */
export function movingImage<Value extends WithImage>(value: Value): Value {
  if (!value.image) return value;
  const image = new Uint8Array(value.image);
  return moving({ ...value, image }, [image]);
}
