import { type MessagePort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { toFailure } from "../../workers/failure.js";
import { awaitChange, BACK, runParts, UNCLAIMED } from "./job-board.js";
import { instantiate, type Kernels } from "./module.js";

const { board, module, port, lentCore } = workerData as {
  board: Int32Array;
  module: WebAssembly.Module;
  port: MessagePort;
  lentCore?: Int32Array;
};
const heaps: Kernels[] = [];

/** Each heap's memory is posted before the first job that uses it. */
function kernelsOf(heap: number): Kernels {
  while (heaps.length <= heap) {
    const memory = receiveMessageOnPort(port)?.message as WebAssembly.Memory;
    heaps.push(instantiate(module, memory));
  }
  return heaps[heap];
}

if (lentCore) Atomics.wait(lentCore, 0, 1);
for (;;) {
  awaitChange(board, UNCLAIMED, 0);
  runParts(board, BACK, kernelsOf, (error) => port.postMessage(toFailure(error)));
}
