import type { MessagePort, Worker } from "node:worker_threads";
import { asLatentError, type Failure, toError } from "../../workers/failure.js";
import { startWorker } from "../../workers/threads.js";
import { type Heap, roundUp } from "./heap.js";
import * as jobs from "./job-board.js";
import { kernelModule, type KernelName } from "./module.js";

/**
 * Threads that run the parts of a kernel call together, the calling thread among them.
 * Results depend on how a call is cut into parts, never on which thread takes a part,
 * so work starts at once and each worker joins when it is up.
 */
export class Team {
  readonly size: number;
  /** Each worker is sent the heaps through its port, and sends back what its kernels throw. */
  readonly #workers: { readonly worker: Worker; readonly port: MessagePort }[] = [];
  readonly #heaps: Heap[] = [];
  readonly #board: Int32Array;

  /** While `lentCore` holds 1, one worker leaves its core to other work. */
  constructor(size: number, lentCore?: Int32Array) {
    this.size = size;
    this.#board = size > 1 ? jobs.createBoard() : new Int32Array(0);
    for (let i = 1; i < size; i++) {
      const { port1, port2 } = new MessageChannel();
      const data = {
        board: this.#board,
        module: kernelModule(),
        port: port2,
        lentCore: i === 1 ? lentCore : undefined,
      };
      const worker = startWorker("team.worker.cjs", data, [port2]);
      // The other threads take the parts of one that cannot start.
      worker.on("error", () => undefined).unref();
      this.#workers.push({ worker, port: port1 });
    }
  }

  /**
   * Calls the kernel once for each list of arguments, and returns when all calls have.
   * The workers begin while the calling thread does `meanwhile`, which must not use the team.
   */
  run(heap: Heap, kernel: KernelName, parts: readonly (readonly number[])[], meanwhile?: () => void): void {
    const fail = (cause: unknown): never => {
      throw asLatentError(`The kernel ${kernel}`, cause);
    };
    if (this.size === 1 || parts.length === 1) {
      meanwhile?.();
      try {
        for (const args of parts) heap.kernels[kernel](...args);
      } catch (error) {
        fail(error);
      }
      return;
    }
    const errors: unknown[] = [];
    const board = this.#board;
    if (!this.#heaps.includes(heap)) {
      this.#heaps.push(heap);
      for (const { port } of this.#workers) port.postMessage(heap.memory);
    }
    board[jobs.HEAP] = this.#heaps.indexOf(heap);
    board[jobs.KERNEL] = Object.keys(heap.kernels).indexOf(kernel);
    for (let first = 0; first < parts.length; first += jobs.MAX_PARTS) {
      const batch = parts.slice(first, first + jobs.MAX_PARTS);
      batch.forEach((args, part) => jobs.argumentsOf(board, part).set(args));
      board[jobs.FRONT] = 0;
      board[jobs.BACK] = batch.length - 1;
      Atomics.store(board, jobs.UNFINISHED, batch.length);
      Atomics.store(board, jobs.UNCLAIMED, batch.length);
      Atomics.notify(board, jobs.UNCLAIMED);
      if (first === 0) meanwhile?.();
      jobs.runParts(
        board,
        jobs.FRONT,
        (index) => this.#heaps[index].kernels,
        (error) => errors.push(error),
      );
      for (let left; (left = Atomics.load(board, jobs.UNFINISHED)) > 0;) {
        jobs.awaitChange(board, jobs.UNFINISHED, left);
      }
    }
    const { receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
    for (const { port } of this.#workers) {
      for (let sent; (sent = receiveMessageOnPort(port));) errors.push(toError(sent.message as Failure));
    }
    if (errors.length > 0) fail(errors[0]);
  }

  close(): void {
    for (const { worker } of this.#workers.splice(0)) void worker.terminate();
    this.#heaps.length = 0;
  }
}

/** Cuts 0..count into at most `parts` ranges that start on multiples of `grain`. */
export function ranges(count: number, parts: number, grain: number): [from: number, to: number][] {
  const step = roundUp(count / parts, grain) || grain;
  return Array.from({ length: Math.ceil(count / step) }, (_, i) => [
    i * step,
    Math.min(count, (i + 1) * step),
  ]);
}
