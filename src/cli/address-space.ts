// V8 reserves about 10 GB of address space around each WebAssembly memory, and a fit uses several, so a fit
// fails at once under `ulimit -v`. The command then restarts Node with a start-up flag that makes V8 check
// bounds explicitly and reserve only the memory that it uses.
import type { StdioOptions } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const NODE_FLAG = "--disable-wasm-trap-handler";
/** The file in which Linux reports a process's limits. Only Linux enforces the limit on address space. */
const LIMITS_FILE = "/proc/self/limits";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function needsRestart(): boolean {
  return (
    !process.execArgv.includes(NODE_FLAG) &&
    existsSync(LIMITS_FILE) &&
    /^Max address space +\d/m.test(readFileSync(LIMITS_FILE, "latin1"))
  );
}

/**
 * Runs the same command line in a child process with `--disable-wasm-trap-handler`. The child shares this
 * process's streams and receives its signals, and its exit status becomes this process's.
 */
export async function restart(): Promise<void> {
  const { spawn } = await import("node:child_process");
  const stdio: StdioOptions = [0, 1, 2];
  // A shell passes `<(command)` as a path such as /dev/fd/63, so the child must inherit that descriptor too.
  for (const [, named] of process.argv.join("\n").matchAll(/\/(?:dev|proc\/self)\/fd\/(\d+)$/gm))
    if (existsSync(`/dev/fd/${named}`)) stdio[Number(named)] = Number(named);
  const child = spawn(process.execPath, [...process.execArgv, NODE_FLAG, ...process.argv.slice(1)], {
    stdio: [...Array.from(stdio, (descriptor) => descriptor ?? "ignore"), "ipc"],
  });
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exitCode = code ?? 1;
  });
}

/**
 * In a restarted child, arranges to exit when the parent dies, so that the child does not go on writing after
 * the parent is killed.
 */
export function endWithParent(): void {
  if (!process.channel || !process.execArgv.includes(NODE_FLAG)) return;
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL")).channel?.unref();
  // Ctrl+C arrives twice, from the terminal and from the parent. Node's normal shutdown would remove the
  // signal handlers between the two, and the second would then kill the process, so exit explicitly.
  process.on("beforeExit", () => process.exit());
}
