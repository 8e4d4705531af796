import type { JobContext } from "./context.js";
import type { READS } from "./reads.js";
import type { WRITES } from "./writes.js";

type Jobs = typeof READS & typeof WRITES;
export type JobName = keyof Jobs;
export type Arguments<Name extends JobName> = Jobs[Name] extends (
  context: JobContext,
  ...values: infer Values
) => unknown
  ? Values
  : never;
export type Result<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

const WRITE_NAMES: readonly string[] = [
  "write",
  "warmUp",
  "fitAside",
  "installFit",
] satisfies (keyof typeof WRITES)[];

/**
 * Runs a job on this thread. The abort signal is checked at every progress report, so that a job which never
 * yields to the event loop can still be aborted.
 */
export async function runJob<Name extends JobName>(
  name: Name,
  values: Arguments<Name>,
  context: JobContext,
): Promise<Result<Name>> {
  const jobs: Partial<Record<JobName, unknown>> = WRITE_NAMES.includes(name)
    ? (await import("./writes.js")).WRITES
    : (await import("./reads.js")).READS;
  const onProgress: JobContext["onProgress"] = (progress) => {
    context.onProgress?.(progress);
    context.signal?.throwIfAborted();
  };
  context.signal?.throwIfAborted();
  return (jobs[name] as (...all: unknown[]) => Result<Name>)({ ...context, onProgress }, ...values);
}
