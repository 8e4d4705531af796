import { readFileSync } from "node:fs";
import { builtFile } from "../built-file.js";

type Typed<Name extends string> = `${Name}${32 | 64}`;

/** The functions that src/kernels/assembly exports. */
export type KernelName =
  | Typed<"sparseProducts" | "sumPanels" | "innerProducts" | "combine">
  | "diagonalise"
  | "replayRotations"
  | "jacobiSweep"
  | "projectRows"
  | "encodeRows"
  | "scanCodes"
  | "nearestCodes";

export type Kernels = Record<KernelName, (...args: number[]) => number>;

let compiled: WebAssembly.Module | undefined;

/** The kernels, compiled once in each thread that asks. */
export function kernelModule(): WebAssembly.Module {
  return (compiled ??= new WebAssembly.Module(readFileSync(builtFile("kernels.wasm"))));
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
}
