// Keeps an index in sync with its sources. A file system event only triggers a check: a survey of the files'
// sizes and times finds what has changed. Only the folders that a sync enters are watched, so those that git
// ignores or a pattern excludes cost nothing.
import { fstatSync, type FSWatcher, statSync, watch } from "node:fs";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { asLatentError, invalidOption, LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames } from "../options.js";
import type { JobOptions } from "../progress.js";
import type { Survey } from "./survey.js";
import type { SyncReport } from "./sync.js";

/** The debounce interval: a burst of file events is over once there has been none for this long. */
const DEBOUNCE_MILLISECONDS = 300;
/** The maximum time for which a continuing burst of file events can delay a sync. */
const MAX_DEBOUNCE_MILLISECONDS = 5000;
/**
 * The interval at which the sources are polled when there are no events. A network disk may send none, and a
 * temporary failure may have cleared.
 */
const POLL_MILLISECONDS = 30_000;
/** The codes of errors that persist until a source changes, so that retrying the same sync is pointless. */
const PERSISTENT_ERRORS = [
  "INVALID_INPUT",
  "AMBIGUOUS_INPUT",
  "DUPLICATE_ID",
  "UNKNOWN_FIELD",
  "LIMIT_EXCEEDED",
];

/** The options of `watch`. Aborting `signal` ends the watch. */
export interface WatchOptions extends Pick<JobOptions, "signal" | "threads"> {
  /** Called with the report of each sync that a change to the sources has triggered. */
  readonly onSync?: (report: SyncReport) => void;
  /**
   * Called when a sync fails, after which watching continues. An error is not reported again until the index
   * has caught up with its sources. Without this callback, the first failure ends the watch.
   */
  readonly onError?: (error: LatentError) => void;
}

interface Watched {
  /** The path of the index file. Events for SQLite's log and journal files beside it are ignored. */
  readonly path: string;
  /** A signal that is aborted when the index is closed. */
  readonly closing: AbortSignal;
  readonly survey: () => Promise<Omit<Survey, "pathOf">>;
  /** Syncs one source, or every stored source if `source` is undefined. */
  readonly sync: (source: string | undefined, options: JobOptions) => Promise<SyncReport>;
}

function rethrow(error: Error): never {
  throw error;
}

/**
 * Returns true if this process's standard output or error is redirected to the file. Indexing that file would
 * print more to it, and trigger syncs without end.
 */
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

/**
 * Watches an index's sources, and syncs whenever they change. Resolves once `options.signal` is aborted or
 * the index is closed.
 */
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
  const logFileNames = ["-wal", "-shm", "-journal"].map((end) => basename(path) + end);
  let watchers: FSWatcher[] = [];
  let events = 0;
  let wake = (): void => undefined;
  /**
   * The file differences that a sync has already been run for. A difference that the sync leaves in place,
   * such as a missing folder whose documents stay, must not trigger another sync.
   */
  let tried = new Set<string>();
  const reportedErrors = new Set<string>();
  const onEvent = (_?: unknown, name?: string | null): void => {
    if (logFileNames.includes(name ?? "")) return;
    events++;
    wake();
  };
  const report = (cause: unknown): LatentError => {
    const error = asLatentError("Watching", cause);
    if (!signal.aborted && !reportedErrors.has(error.message)) {
      reportedErrors.add(error.message);
      onError(error);
    }
    return error;
  };

  async function syncDifferences({ differences }: Pick<Survey, "differences">): Promise<void> {
    const newDifferences = differences.filter(({ state, file }) => !tried.has(state) && !isOwnOutput(file));
    tried = new Set(differences.map(({ state }) => state));
    if (differences.length === 0) reportedErrors.clear();
    if (newDifferences.length === 0) return;
    const attempt = (source?: string): Promise<LatentError | undefined> =>
      sync(source, job)
        .then((done) => void onSync?.(done))
        .catch(report);
    const failure = await attempt();
    if (!failure || signal.aborted) return;
    if (!PERSISTENT_ERRORS.includes(failure.code)) {
      tried.clear();
      return;
    }
    // Sync the changed sources one at a time, so that one broken source does not block the others.
    for (const source of new Set(newDifferences.flatMap((difference) => difference.source ?? [])))
      await attempt(source);
  }

  /**
   * Recreates all the folder watchers, since the watcher of a replaced folder is dead. It then compares the
   * sources with the index, so that no change is missed in between, and returns the result.
   */
  async function rewatchAndSurvey(): Promise<Omit<Survey, "pathOf">> {
    const { folders } = await survey();
    const earlier = watchers;
    for (const watcher of earlier) watcher.close();
    watchers = [...folders].flatMap((folder) => {
      try {
        return watch(folder, onEvent).on("error", onEvent);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        const message = `The system lets no more folders be watched (${code}). Changes in the rest are found within ${POLL_MILLISECONDS / 1000} seconds.`;
        if (code === "ENOSPC" || code === "EMFILE") report(new LatentError("LIMIT_EXCEEDED", message));
        return [];
      }
    });
    const found = await survey();
    if ([...found.folders].some((folder) => !folders.has(folder))) events++;
    return found;
  }

  signal.addEventListener("abort", onEvent);
  try {
    while (!signal.aborted) {
      let seen = events;
      await rewatchAndSurvey().then(syncDifferences, report);
      if (events === seen) {
        const idle = new AbortController();
        wake = (): void => idle.abort();
        await setTimeout(POLL_MILLISECONDS, undefined, { signal: idle.signal }).catch(() => undefined);
      }
      for (
        const end = performance.now() + MAX_DEBOUNCE_MILLISECONDS;
        events !== seen && performance.now() < end;
      ) {
        seen = events;
        await setTimeout(DEBOUNCE_MILLISECONDS, undefined, { signal }).catch(() => undefined);
      }
    }
  } finally {
    signal.removeEventListener("abort", onEvent);
    for (const watcher of watchers) watcher.close();
  }
}
