// Keeps an index in step with its sources. An event only says that it is time to look: a survey says what has changed.
// Just the folders that a listing enters are watched, so what git ignores or a pattern excludes costs nothing.
import { fstatSync, type FSWatcher, statSync, watch } from "node:fs";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { asLatentError, invalidOption, LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames } from "../options.js";
import type { JobOptions } from "../progress.js";
import type { Survey } from "./survey.js";
import type { SyncReport } from "./sync.js";

/** A burst of edits ends with this much quiet, or is cut short after this long. */
const QUIET_MILLISECONDS = 300;
const LONGEST_MILLISECONDS = 5000;
/** With no event, it still looks this often: a network disk sends none, and a failure may have passed. */
const IDLE_MILLISECONDS = 30_000;
/** Failures that only a change to the sources can mend. */
const LASTING = ["INVALID_INPUT", "AMBIGUOUS_INPUT", "DUPLICATE_ID", "UNKNOWN_FIELD", "LIMIT_EXCEEDED"];

export interface WatchOptions extends Pick<JobOptions, "signal" | "threads"> {
  readonly onSync?: (report: SyncReport) => void;
  /** Told of each failure, after which watching goes on. Without it, the first failure ends the watch. */
  readonly onError?: (error: LatentError) => void;
}

interface Watched {
  /** The index's file. Its log is no news. */
  readonly path: string;
  /** Aborted when the index is closed. */
  readonly closing: AbortSignal;
  readonly survey: () => Promise<Omit<Survey, "pathOf">>;
  /** Without a source, it syncs every stored one. */
  readonly sync: (source: string | undefined, options: JobOptions) => Promise<SyncReport>;
}

function rethrow(error: Error): never {
  throw error;
}

/** Indexing the file that this process prints to would print more, without end. */
function isOwnOutput(file: string): boolean {
  try {
    const { dev, ino } = statSync(file);
    return [1, 2]
      .map((descriptor) => fstatSync(descriptor))
      .some((output) => output.dev === dev && output.ino === ino);
  } catch {
    return false;
  }
}

/** Resolves once its signal is aborted or the index is closed. */
export async function watchSources(
  { path, closing, survey, sync }: Watched,
  options: WatchOptions,
): Promise<void> {
  const {
    onSync,
    onError = rethrow,
    ...job
  } = checkOptions(options, optionNames("signal", "threads", "onSync", "onError"));
  if ((await survey()).sources.length === 0)
    throw invalidOption(`The index has no files or folders to watch. Name some to ${mention("sync()")}.`);
  const signal = AbortSignal.any(job.signal ? [closing, job.signal] : [closing]);
  const own = ["-wal", "-shm", "-journal"].map((end) => basename(path) + end);
  let watchers: FSWatcher[] = [];
  let events = 0;
  let wake = (): void => undefined;
  /** The differences that a sync has met. What it leaves, such as the documents of a folder that has gone, calls for no other. */
  let tried = new Set<string>();
  const told = new Set<string>();
  const notice = (_?: unknown, name?: string | null): void => {
    if (own.includes(name ?? "")) return;
    events++;
    wake();
  };
  const report = (cause: unknown): LatentError => {
    const error = asLatentError("Watching", cause);
    if (!signal.aborted && told.size < told.add(error.message).size) onError(error);
    return error;
  };

  async function catchUp({ differences }: Pick<Survey, "differences">): Promise<void> {
    const news = differences.filter(({ state, file }) => !tried.has(state) && !isOwnOutput(file));
    tried = new Set(differences.map(({ state }) => state));
    if (differences.length === 0) told.clear();
    if (news.length === 0) return;
    const attempt = (source?: string): Promise<LatentError | undefined> =>
      sync(source, job)
        .then((done) => void onSync?.(done))
        .catch(report);
    const failure = await attempt();
    if (!failure || signal.aborted) return;
    if (!LASTING.includes(failure.code)) return tried.clear();
    // One broken source must not hold up the others.
    for (const source of new Set(news.flatMap((difference) => difference.source ?? [])))
      await attempt(source);
  }

  /** A folder that was replaced has a dead watcher, so all are made anew. Returns a survey from after that. */
  async function look(): Promise<Omit<Survey, "pathOf">> {
    const { folders } = await survey();
    const earlier = watchers;
    for (const watcher of earlier) watcher.close();
    watchers = [...folders].flatMap((folder) => {
      try {
        return watch(folder, notice).on("error", notice);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        const message = `The system lets no more folders be watched (${code}). Changes in the rest are found within ${IDLE_MILLISECONDS / 1000} seconds.`;
        if (code === "ENOSPC" || code === "EMFILE") report(new LatentError("LIMIT_EXCEEDED", message));
        return [];
      }
    });
    const found = await survey();
    if ([...found.folders].some((folder) => !folders.has(folder))) events++;
    return found;
  }

  signal.addEventListener("abort", notice);
  try {
    while (!signal.aborted) {
      let seen = events;
      await look().then(catchUp, report);
      if (events === seen) {
        const idle = new AbortController();
        wake = (): void => idle.abort();
        await setTimeout(IDLE_MILLISECONDS, undefined, { signal: idle.signal }).catch(() => undefined);
      }
      for (
        const end = performance.now() + LONGEST_MILLISECONDS;
        events !== seen && performance.now() < end;
      ) {
        seen = events;
        await setTimeout(QUIET_MILLISECONDS, undefined, { signal }).catch(() => undefined);
      }
    }
  } finally {
    signal.removeEventListener("abort", notice);
    for (const watcher of watchers) watcher.close();
  }
}
