import { type MessagePort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { toFailure } from "../../workers/failure.js";
import { BACK, runParts, UNCLAIMED } from "./job-board.js";
import { instantiate, type Kernels } from "./signatures.js";

const { board, module, port } = workerData as {
  board: Int32Array;
  module: WebAssembly.Module;
  port: MessagePort;
};
const heaps: Kernels[] = [];

/**
 * Returns the kernels for the heap with this index. A heap's memory is posted before the first job that uses
 * it.
 */
function kernelsOf(heap: number): Kernels {
  while (heaps.length <= heap) {
    const memory = receiveMessageOnPort(port)?.message as WebAssembly.Memory;
    heaps.push(instantiate(module, memory));
  }
  return heaps[heap];
}

for (;;) {
  Atomics.wait(board, UNCLAIMED, 0);
  runParts(board, BACK, kernelsOf, (error) => port.postMessage(toFailure(error)));
}
