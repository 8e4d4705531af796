// Chooses the thread on which each write to an index runs. A write of a few documents, or to a tiny index,
// runs on the calling thread, and others on a worker unless the `background` option is false. A refit that
// becomes due runs on a worker of its own, and joins the write queue only to install its result.
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { withFormattedNotes } from "../mentions.js";
import { IN_MEMORY } from "../store/connection.js";
import { inBatches, lengthOf, type NewDocuments } from "../sync/add.js";
import { SmallWriter } from "../sync/small-write.js";
import type { WriteReport } from "../sync/update-model.js";
import { isTiny } from "../sync/staleness.js";
import { threadCount } from "../workers/threads.js";
import { type JobCallbacks, movingImage, untilAborted, type WithImage } from "./context.js";
import type { IndexHandle } from "./handle.js";
import { JobThread } from "./job-thread.js";
import { runJob } from "./run.js";
import type { Change, LongWrite } from "./writes.js";

type Options = LongWrite["options"];

/**
 * The maximum number of characters that a write may add to a tiny index (see `isTiny`) and still run on the
 * calling thread. Such a write takes less time than starting a worker.
 */
const MAX_TINY_WRITE_CHARACTERS = 50_000;
/** How long the worker for long writes may be idle before it is ended. */
const IDLE_MILLISECONDS = 2000;
/** How long to wait after a background refit or merge has failed before starting another. */
const RETRY_MILLISECONDS = 60_000;

export class Writer {
  readonly #index: IndexHandle;
  readonly #isInBackground: boolean;
  readonly #enqueue: <Result>(task: () => Promise<Result>) => Promise<Result>;
  readonly #smallWriter: SmallWriter;
  #thread: JobThread | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #refit: { readonly stop: AbortController; readonly end: Promise<void> } | undefined;
  #merge: Promise<void> | undefined;
  #failure: { readonly error: Error; readonly retryAt: number } | undefined;

  /** `enqueue` adds a task to the index's write queue, where it runs after the earlier writes have ended. */
  constructor(
    index: IndexHandle,
    isInBackground: boolean,
    enqueue: <Result>(task: () => Promise<Result>) => Promise<Result>,
  ) {
    this.#index = index;
    this.#isInBackground = isInBackground;
    this.#enqueue = enqueue;
    this.#smallWriter = new SmallWriter(index.path);
  }

  /** A promise for the refit or postings merge that is running in the background, if any. It never rejects. */
  get background(): Promise<void> | undefined {
    return this.#refit?.end ?? this.#merge;
  }

  /** The error from the latest background refit or merge, or undefined if that did not fail. */
  get failure(): Error | undefined {
    return this.#failure?.error;
  }

  async add(documents: NewDocuments<object>, options: Options): Promise<WriteReport> {
    options.signal?.throwIfAborted();
    const batches = inBatches(documents);
    const next = (): ReturnType<typeof batches.next> => untilAborted(batches.next(), options.signal);
    try {
      const first = await next();
      const nextBatch = first.done ? undefined : async () => (await next()).value;
      return await this.write({ kind: "add", documents: first.value }, options, nextBatch);
    } finally {
      batches.return([]).catch(() => undefined);
    }
  }

  /** Runs one write, and starts a background refit if one becomes due. Call this only from the write queue. */
  async write(change: Change, options: Options, nextBatch?: JobCallbacks["nextBatch"]): Promise<WriteReport> {
    options.signal?.throwIfAborted();
    if (change.kind === "refit") this.stopRefit();
    const report =
      (nextBatch ? undefined : await this.#trySmallWrite(change, options)) ??
      (await this.#runLongWrite(change, options, nextBatch));
    if (report.refitted) this.#failure = undefined;
    if (this.#failure)
      report.warnings.push(`Work in the background has failed: ${this.#failure.error.message}`);
    if (report.refitting && this.#mayStartBackgroundWork()) this.#refit ??= this.#refitInBackground();
    return withFormattedNotes(report);
  }

  stopRefit(): void {
    this.#refit?.stop.abort();
  }

  close(): void {
    this.#thread?.retire();
  }

  async #trySmallWrite(
    change: Change,
    { signal, threads, ...others }: Options,
  ): Promise<WriteReport | undefined> {
    const { path, session } = this.#index;
    const isEdit =
      change.kind === "add" || change.kind === "update" || (change.kind === "remove" && !change.sources);
    const changesSettings = Object.entries(others).some(
      ([name, value]) => value !== undefined && name !== "onProgress",
    );
    if (!isEdit || changesSettings || (path !== IN_MEMORY && !existsSync(path))) return undefined;
    threadCount(threads);
    // Yield to the event loop, which a loop of small writes would otherwise starve.
    await setImmediate();
    signal?.throwIfAborted();
    const written = await this.#smallWriter.write(change, {
      memory: session.memory(),
      defers: this.#isInBackground,
      signal,
    });
    if (written?.isMergeDue && this.#mayStartBackgroundWork()) this.#merge ??= this.#mergeInBackground();
    return written?.report;
  }

  async #runLongWrite(
    change: Change,
    { signal, onProgress, ...options }: Options,
    nextBatch?: JobCallbacks["nextBatch"],
  ): Promise<WriteReport> {
    const index = this.#index;
    const links = { signal, onProgress, nextBatch };
    const input = change.kind === "sync" && change.inputs?.includes("-") ? process.stdin : undefined;
    const runsOnThisThread = !this.#isInBackground || (!nextBatch && this.#isTiny(change, options));
    const request = await this.#withImage({ change, options, defersRefit: this.#isInBackground });
    try {
      const { result, image } = await (runsOnThisThread
        ? runJob("write", [request], { index, ...links })
        : this.#worker(input).run("write", [request], links));
      if (image) index.session.adopt(image);
      return result;
    } finally {
      clearTimeout(this.#idleTimer);
      if (this.#thread) this.#idleTimer = setTimeout(() => this.#thread?.retire(), IDLE_MILLISECONDS).unref();
    }
  }

  /**
   * Returns the worker for long writes. A worker can be given standard input only when it starts, so passing
   * `input` replaces the current worker.
   */
  #worker(input?: Readable): JobThread {
    clearTimeout(this.#idleTimer);
    if (input) this.#thread?.retire();
    if (!this.#thread?.isUsable) this.#thread = new JobThread(this.#index, { reads: false, input });
    return this.#thread;
  }

  /**
   * Merges the newly added rows into the postings, on a worker. The worker is started before the merge joins
   * the write queue, so that other writes need not wait for it to start.
   */
  async #mergeInBackground(): Promise<void> {
    try {
      await this.#worker().run("warmUp", []);
      await this.#enqueue(() => this.#runLongWrite({ kind: "upkeep" }, { threads: 1 }));
      this.#failure = undefined;
    } catch (error) {
      this.#fail(error);
    }
    this.#merge = undefined;
  }

  #isTiny(change: Change, { model, wordVectors }: Options): boolean {
    if (change.kind === "sync" || (model ?? wordVectors) !== undefined) return false;
    const added = change.kind === "add" ? change.documents.reduce((sum, one) => sum + lengthOf(one), 0) : 0;
    const updated = change.kind === "update" ? (change.update.text?.length ?? 0) : 0;
    const state = this.#index.session.read((snapshot) => snapshot?.reader.state);
    return added + updated <= MAX_TINY_WRITE_CHARACTERS && (!state || isTiny(state));
  }

  async #withImage<Value extends object>(value: Value): Promise<Value & WithImage> {
    return this.#index.path === IN_MEMORY
      ? movingImage({ ...value, image: this.#index.session.image() })
      : value;
  }

  #refitInBackground(): { stop: AbortController; end: Promise<void> } {
    const index = this.#index;
    const stop = new AbortController();
    const refit = async (): Promise<void> => {
      // Let the write that made this refit due return to its caller first.
      await setImmediate();
      stop.signal.throwIfAborted();
      const thread = new JobThread(index, { reads: true });
      try {
        // By default, leave one core free for the application.
        const threads = index.options.threads ?? Math.max(1, threadCount(undefined) - 1);
        await thread.run("fitAside", [{ threads }], { signal: stop.signal });
        await this.#enqueue(async () => {
          stop.signal.throwIfAborted();
          const { image } = await thread.run("installFit", [await this.#withImage({})]);
          if (image) index.session.adopt(image);
          this.#failure = undefined;
        });
      } finally {
        thread.retire();
      }
    };
    const end = refit()
      .catch((error: unknown) => {
        if (!stop.signal.aborted) this.#fail(error);
      })
      .finally(() => (this.#refit = undefined));
    return { stop, end };
  }

  #mayStartBackgroundWork(): boolean {
    return performance.now() >= (this.#failure?.retryAt ?? 0);
  }

  #fail(error: unknown): void {
    this.#failure = { error: error as Error, retryAt: performance.now() + RETRY_MILLISECONDS };
  }
}
