// V8 reserves about 10 GB of address space around each WebAssembly memory, and a fit has several. Under `ulimit -v`
// that fails at once. Only a flag at Node's start makes V8 check the bounds itself and reserve just what is used.
import type { StdioOptions } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const FLAG = "--disable-wasm-trap-handler";
/** Only Linux enforces the limit. */
const LIMITS = "/proc/self/limits";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function needsRestart(): boolean {
  return (
    !process.execArgv.includes(FLAG) &&
    existsSync(LIMITS) &&
    /^Max address space +\d/m.test(readFileSync(LIMITS, "latin1"))
  );
}

/** Runs the same command line with the flag. The child has this process's streams, signals and exit code. */
export async function restart(): Promise<void> {
  const { spawn } = await import("node:child_process");
  const stdio: StdioOptions = [0, 1, 2];
  // A shell passes the output of <(command) as such a path.
  for (const [, named] of process.argv.join("\n").matchAll(/\/(?:dev|proc\/self)\/fd\/(\d+)$/gm))
    if (existsSync(`/dev/fd/${named}`)) stdio[Number(named)] = Number(named);
  const child = spawn(process.execPath, [...process.execArgv, FLAG, ...process.argv.slice(1)], {
    stdio: [...Array.from(stdio, (descriptor) => descriptor ?? "ignore"), "ipc"],
  });
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exitCode = code ?? 1;
  });
}

/** A child must not go on writing after its parent has been killed outright. */
export function endWithParent(): void {
  if (!process.channel || !process.execArgv.includes(FLAG)) return;
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL")).channel?.unref();
  // A Ctrl+C comes twice, from the terminal and from the parent. Node's own way out would drop the handlers between the two.
  process.on("beforeExit", () => process.exit());
}
