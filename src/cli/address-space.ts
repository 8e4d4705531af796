// V8 reserves about 10 GB of address space around each WebAssembly memory, and a fit has several. Under `ulimit -v`
// that fails at once. Only a flag at Node's start makes V8 check the bounds itself and reserve just what is used.
import { existsSync, readFileSync } from "node:fs";

const FLAG = "--disable-wasm-trap-handler";
/** Only Linux enforces the limit. */
const LIMITS = "/proc/self/limits";

export function needsRestart(): boolean {
  return (
    !process.execArgv.includes(FLAG) &&
    existsSync(LIMITS) &&
    /^Max address space +\d/m.test(readFileSync(LIMITS, "latin1"))
  );
}

/** Runs the same command line with the flag. The child has this process's streams, signals and exit code. */
export async function restart(): Promise<void> {
  const { foregroundChild } = await import("foreground-child");
  foregroundChild(process.execPath, [...process.execArgv, FLAG, ...process.argv.slice(1)]);
}
