import { readFileSync } from "node:fs";
import { builtFile } from "../../built-file.js";

type Typed<Name extends string> = `${Name}${32 | 64}`;

/** The functions that src/linalg/kernels/assembly exports. */
export type KernelName =
  | Typed<"sparseProducts" | "sumPanels" | "innerProducts" | "combine" | "addScaled" | "extremes">
  | "diagonalise"
  | "replayRotations"
  | "jacobiSweep"
  | "projectRows"
  | "encodeRows"
  | "countPostings"
  | "addPostings"
  | "scanCodes"
  | "scaleScores"
  | "nearestCodes"
  | "meanCosine"
  | "meanCosines"
  | "classifyText"
  | "countPlainWords"
  | "tallyWord"
  | "fillSlots"
  | "sparseDots"
  | "topScores";

export type Kernels = Record<KernelName, (...args: number[]) => number>;

let compiled: WebAssembly.Module | undefined;

/** The kernels, compiled once in each thread that asks. */
export function kernelModule(): WebAssembly.Module {
  if (compiled) return compiled;
  // Fused multiply-add is part of relaxed SIMD, which Node 20 has behind a flag. A flag belongs to the whole
  // process, so it is never turned off: another thread, or the host program, may be relying on it.
  if (process.versions.node.startsWith("20."))
    process.getBuiltinModule("node:v8").setFlagsFromString("--experimental-wasm-relaxed-simd");
  return (compiled = new WebAssembly.Module(readFileSync(builtFile("kernels.wasm"))));
}

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
}
