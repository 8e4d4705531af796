import { setTimeout } from "node:timers/promises";
import { sqliteCode } from "./failures.js";

/** How long a writer waits for another process. */
export const PATIENCE_MILLISECONDS = 30_000;
const PAUSE_MILLISECONDS = 25;

/** Repeats an attempt that gives nothing or finds the file busy, without holding up the event loop. */
export async function keepTrying<Result>(
  attempt: () => Result | undefined,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const deadline = performance.now() + milliseconds;
  for (;;) {
    try {
      const result = attempt();
      if (result) return result;
    } catch (error) {
      if (sqliteCode(error) !== "BUSY") throw error;
    }
    if (performance.now() > deadline) return undefined;
    await setTimeout(PAUSE_MILLISECONDS);
    signal?.throwIfAborted();
  }
}
