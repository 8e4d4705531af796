// Importing this file installs Node's `Host`, which a thread needs before it can create a `Heap` or a `Team`.
import { readFileSync } from "node:fs";
import { builtFile } from "../../built-file.js";
import { type Failure, toError } from "../../workers/failure.js";
import { startWorker, threadCount } from "../../workers/threads.js";
import { type Helper, installHost } from "./host.js";

let compiled: WebAssembly.Module | undefined;

function kernels(): WebAssembly.Module {
  if (compiled) return compiled;
  // Fused multiply-add is part of relaxed SIMD, which Node 20 keeps behind a V8 flag. The flag applies to the
  // whole process, so it is never turned off again: another thread or the application may be relying on it.
  if (process.versions.node.startsWith("20."))
    process.getBuiltinModule("node:v8").setFlagsFromString("--experimental-wasm-relaxed-simd");
  compiled = new WebAssembly.Module(readFileSync(builtFile("kernels.wasm")));
  return compiled;
}

/**
 * Starts a helper thread for a team. Neither thread returns to its event loop during a job, so each polls the
 * message port between them synchronously.
 */
function startHelper(board: Int32Array): Helper {
  const { MessageChannel, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  const { port1: port, port2 } = new MessageChannel();
  const worker = startWorker("team.worker.cjs", {
    workerData: { board, module: kernels(), port: port2 },
    transferList: [port2],
  });
  // A helper that fails to start is ignored, because the other threads take its share of the work.
  worker.on("error", () => undefined).unref();
  return {
    share: (memory) => port.postMessage(memory),
    errors(): unknown[] {
      const errors: unknown[] = [];
      for (let sent = receiveMessageOnPort(port); sent; sent = receiveMessageOnPort(port))
        errors.push(toError(sent.message as Failure));
      return errors;
    },
    close: () => void worker.terminate(),
  };
}

installHost({ sharesMemory: true, kernels, threadCount, startHelper });
