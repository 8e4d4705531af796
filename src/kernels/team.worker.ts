import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { awaitChange, runParts, UNCLAIMED } from "./job-board.js";
import { instantiate, type Kernels } from "./module.js";

const { board, module } = workerData as { board: Int32Array; module: WebAssembly.Module };
const heaps: Kernels[] = [];

/** Each heap's memory is posted before the first job that uses it. */
function kernelsOf(heap: number): Kernels {
  while (heaps.length <= heap) {
    const memory = receiveMessageOnPort(parentPort as MessagePort)?.message as WebAssembly.Memory;
    heaps.push(instantiate(module, memory));
  }
  return heaps[heap];
}

for (;;) {
  awaitChange(board, UNCLAIMED, 0);
  runParts(board, kernelsOf);
}
