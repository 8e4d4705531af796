// Importing this file makes Node the host of the kernels. Each entry point does, the workers' included.
import { readFileSync } from "node:fs";
import { builtFile } from "../../built-file.js";
import { type Failure, toError } from "../../workers/failure.js";
import { startWorker, threadCount } from "../../workers/threads.js";
import { type Helper, installHost } from "./host.js";

let compiled: WebAssembly.Module | undefined;

function kernels(): WebAssembly.Module {
  if (compiled) return compiled;
  // Fused multiply-add is part of relaxed SIMD, which Node 20 has behind a flag. A flag belongs to the whole
  // process, so it is never turned off: another thread, or the host program, may be relying on it.
  if (process.versions.node.startsWith("20."))
    process.getBuiltinModule("node:v8").setFlagsFromString("--experimental-wasm-relaxed-simd");
  return (compiled = new WebAssembly.Module(readFileSync(builtFile("kernels.wasm"))));
}

/** Both threads are too busy for an event loop, so each looks into the port between them when it needs to. */
function startHelper(board: Int32Array): Helper {
  const { MessageChannel, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  const { port1: port, port2 } = new MessageChannel();
  const worker = startWorker("team.worker.cjs", {
    workerData: { board, module: kernels(), port: port2 },
    transferList: [port2],
  });
  // The other threads take the parts of one that cannot start.
  worker.on("error", () => undefined).unref();
  return {
    share: (memory) => port.postMessage(memory),
    errors(): unknown[] {
      const errors: unknown[] = [];
      for (let sent; (sent = receiveMessageOnPort(port));) errors.push(toError(sent.message as Failure));
      return errors;
    },
    close: () => void worker.terminate(),
  };
}

installHost({ sharesMemory: true, kernels, threadCount, startHelper });
