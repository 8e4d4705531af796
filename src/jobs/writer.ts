// Gives an index's writes their turns, and chooses where each runs. A brief write runs on the calling thread, and a long one on
// a worker. A refit that falls due runs on a worker of its own, and takes a turn only to install its result.
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { withWordedNotes } from "../mentions.js";
import { IN_MEMORY } from "../store/connection.js";
import { inBatches, lengthOf, type NewDocuments } from "../sync/add.js";
import { BriefWriter } from "../sync/brief.js";
import type { WriteReport } from "../sync/settle.js";
import { isTiny } from "../sync/staleness.js";
import { threadCount } from "../workers/threads.js";
import { type JobLinks, movingImage, untilAborted, type WithImage } from "./context.js";
import type { IndexHandle } from "./handle.js";
import { JobThread } from "./job-thread.js";
import { runJob } from "./run.js";
import type { Change, LongWrite } from "./writes.js";

type Options = LongWrite["options"];

/** A write of up to so many new characters to a tiny index takes less time than a worker takes to start. */
const FEW_CHARACTERS = 50_000;
/** The worker for long writes ends after so long without one. */
const IDLE_MILLISECONDS = 2000;
/** After a failure in the background, nothing is tried there for so long. */
const RETRY_MILLISECONDS = 60_000;

export class Writer {
  readonly #index: IndexHandle;
  readonly #isInBackground: boolean;
  readonly #inTurn: <Result>(task: () => Promise<Result>) => Promise<Result>;
  readonly #brief: BriefWriter;
  #thread: JobThread | undefined;
  #idle: NodeJS.Timeout | undefined;
  #refit: { readonly stop: AbortController; readonly end: Promise<void> } | undefined;
  #merge: Promise<void> | undefined;
  #failure: { readonly error: Error; readonly retryAt: number } | undefined;

  /** `inTurn` runs a task when the earlier ones have ended. */
  constructor(
    index: IndexHandle,
    isInBackground: boolean,
    inTurn: <Result>(task: () => Promise<Result>) => Promise<Result>,
  ) {
    this.#index = index;
    this.#isInBackground = isInBackground;
    this.#inTurn = inTurn;
    this.#brief = new BriefWriter(index.path);
  }

  /** A refit or a merge that is under way in the background. It never rejects. */
  get background(): Promise<void> | undefined {
    return this.#refit?.end ?? this.#merge;
  }

  /** Why the latest work in the background has failed, if it has. */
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

  /** The caller must have the turn. */
  async write(change: Change, options: Options, nextBatch?: JobLinks["nextBatch"]): Promise<WriteReport> {
    options.signal?.throwIfAborted();
    if (change.kind === "refit") this.stopRefit();
    const report =
      (nextBatch ? undefined : await this.#writeBriefly(change, options)) ??
      (await this.#writeAtLength(change, options, nextBatch));
    if (report.refitted) this.#failure = undefined;
    if (this.#failure)
      report.warnings.push(`Work in the background has failed: ${this.#failure.error.message}`);
    if (report.refitting && this.#mayStart()) this.#refit ??= this.#refitInBackground();
    return withWordedNotes(report);
  }

  stopRefit(): void {
    this.#refit?.stop.abort();
  }

  close(): void {
    this.#thread?.retire();
  }

  async #writeBriefly(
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
    // A loop of brief writes would otherwise never let the event loop turn.
    await setImmediate();
    signal?.throwIfAborted();
    const brief = await this.#brief.write(change, {
      memory: session.memory(),
      defers: this.#isInBackground,
      signal,
    });
    if (brief?.isMergeDue && this.#mayStart()) this.#merge ??= this.#mergeInBackground();
    return brief?.report;
  }

  async #writeAtLength(
    change: Change,
    { signal, onProgress, ...options }: Options,
    nextBatch?: JobLinks["nextBatch"],
  ): Promise<WriteReport> {
    const index = this.#index;
    const links = { signal, onProgress, nextBatch };
    const input = change.kind === "sync" && change.inputs?.includes("-") ? process.stdin : undefined;
    const isHere = !this.#isInBackground || (!nextBatch && this.#isTiny(change, options));
    const request = await this.#withImage({ change, options, defersRefit: this.#isInBackground });
    try {
      const { result, image } = await (isHere
        ? runJob("write", [request], { index, ...links })
        : this.#worker(input).run("write", [request], links));
      if (image) index.session.adopt(image);
      return result;
    } finally {
      clearTimeout(this.#idle);
      if (this.#thread) this.#idle = setTimeout(() => this.#thread?.retire(), IDLE_MILLISECONDS).unref();
    }
  }

  /** A worker can be given an `input` only as it starts. */
  #worker(input?: Readable): JobThread {
    clearTimeout(this.#idle);
    if (input) this.#thread?.retire();
    if (!this.#thread?.isUsable) this.#thread = new JobThread(this.#index, { reads: false, input });
    return this.#thread;
  }

  /** Brief writes go on while the worker starts. */
  async #mergeInBackground(): Promise<void> {
    try {
      await this.#worker().run("warmUp", []);
      await this.#inTurn(() => this.#writeAtLength({ kind: "upkeep" }, { threads: 1 }));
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
    return added + updated <= FEW_CHARACTERS && (!state || isTiny(state));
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
      // The write that has made it due returns first.
      await setImmediate();
      stop.signal.throwIfAborted();
      const thread = new JobThread(index, { reads: true });
      try {
        // One core is left to the program.
        const threads = index.options.threads ?? Math.max(1, threadCount(undefined) - 1);
        await thread.run("fitAside", [{ threads }], { signal: stop.signal });
        await this.#inTurn(async () => {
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
      .catch((error: unknown) => void (stop.signal.aborted || this.#fail(error)))
      .finally(() => (this.#refit = undefined));
    return { stop, end };
  }

  #mayStart(): boolean {
    return performance.now() >= (this.#failure?.retryAt ?? 0);
  }

  #fail(error: unknown): void {
    this.#failure = { error: error as Error, retryAt: performance.now() + RETRY_MILLISECONDS };
  }
}
