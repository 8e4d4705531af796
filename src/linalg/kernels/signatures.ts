// The TypeScript signatures of the kernels in assembly/, where they are documented. A test checks that the
// parameter names are the same in both places.

/** A byte address in a `Heap`. The type is branded so that a plain count cannot be passed as an address. */
export type Address = number & { readonly inHeap: true };

/** The null address, which tells a kernel that an optional array is omitted. */
export const NONE = 0 as Address;

/** A pair of kernels with one signature: `Name32` for float32, and `Name64` for float64. */
type Typed<Name extends string, Kernel> = Record<`${Name}${32 | 64}`, Kernel>;

// prettier-ignore
export type Kernels =
  & Typed<"sparseProducts", (starts: Address, indices: Address, values: Address, rows: number, part: number, parts: number, x: Address, y: Address, z: Address, columns: number, cold: Address) => void>
  & Typed<"wideGram", (starts: Address, indices: Address, values: Address, rows: number, columns: number, x: Address, y: Address, z: Address, copy: Address, first: number, step: number) => void>
  & Typed<"sumPanels", (sum: Address, z: Address, panels: number, stride: number, from: number, to: number) => void>
  & Typed<"innerProducts", (q: Address, panels: number, stride: number, w: Address, from: number, to: number, c: Address, scratch: Address) => void>
  & Typed<"combine", (q: Address, panels: number, stride: number, c: Address, w: Address, outputs: number, from: number, to: number, scratch: Address, sweep: number) => void>
  & Typed<"addScaled", (w: Address, x: Address, factors: Address, from: number, to: number) => void>
  & Typed<"extremes", (x: Address, from: number, to: number, lines: Address) => void>
  & {
    listColdColumns: (starts: Address, indices: Address, rows: number, lastUses: Address, list: Address, maxListed: number) => void;
    diagonalise: (a: Address, lead: number, size: number, band: number, d: Address, e: Address, log: Address, capacity: number) => number;
    replayRotations: (log: Address, count: number, direction: 1 | -1, x: Address) => void;
    jacobiSweep: (vectors: Address, count: number, length: number, width: number) => number;

    descendPanel: (x: Address, steps: Address, couplings: Address, from: number, to: number, scratch: Address) => void;
    logRatios: (x: Address, y: Address, factors: Address, from: number, to: number) => void;
    softmaxRows: (x: Address, count: number, stride: number, lengths: Address, sharpness: number, from: number, to: number) => void;

    projectRows: (starts: Address, indices: Address, values: Address, count: number, v: Address, n0: number, n1: number, n2: number, k: number, y: Address, stride: number, noise: number) => void;
    encodeRows: (y: Address, stride: number, count: number, n0: number, n1: number, n2: number, k: number, heads: Address, headStride: number, tails: Address, tailStride: number, rests: Address) => void;

    decodePostings: (list: Address, length: number, pairs: Address) => number;
    keepEmphasised: (pairs: Address, count: number) => number;
    addCounts: (pairs: Address, count: number, matchWeights: Address, counts: Address) => void;
    addScores: (pairs: Address, count: number, matchWeights: Address, counts: Address, lengths: Address, scores: Address, factor: number, fixed: number, perWord: number) => number;
    scanCodes: (heads: Address, tails: Address, count: number, end0: number, end1: number, end2: number, end3: number, query: Address, boost: number, bases: Address, scores: Address, floor: number) => void;
    scanNibbles: (rows: Address, rowBytes: number, count: number, scales: Address, query: Address, scores: Address) => void;
    scaleScores: (bases: Address, count: number, boost: number, offset: number, scores: Address) => void;
    topScores: (scores: Address, count: number, floor: number, wanted: number, keys: Address) => void;
    nearestCodes: (codes: Address, ends: Address, queries: Address, from: number, to: number, wanted: number, lists: Address, seeds: Address, seedCount: number, reach: number, graph: Address, degree: number, scratch: Address, marks: Address, queue: Address) => void;
    meanCosine: (x: Address, y: Address, sizes: Address, first: number) => number;
    meanCosines: (vectors: Address, count: number, sizes: Address, scales: Address, matrix: Address) => void;
    sparseDots: (starts: Address, indices: Address, values: Address, count: number, lists: Address, width: number, dots: Address, spread: Address) => void;
    largestDots: (starts: Address, indices: Address, values: Address, columnStarts: Address, columnRows: Address, columnValues: Address, rows: number, sums: Address, chosen: Address, count: number, wanted: number, keys: Address) => void;

    classifyText: (text: Address, length: number, bytes: Address) => void;
    numberWord: (table: Address, key: Address) => number;
    numberWords: (table: Address, keys: Address, bytes: number, numbers: Address) => void;
    addToken: (table: Address, word: number, start: number) => void;
    addPlainWords: (table: Address, bytes: Address, at: number, end: number, offset: number, key: Address) => number;
    findName: (bytes: Address, at: number, length: number) => number;
  };

export type KernelName = keyof Kernels;
export type Arguments<Name extends KernelName> = Readonly<Parameters<Kernels[Name]>>;

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
}

/** Calls a kernel whose name is known only at run time. `Team.run` has type-checked the arguments. */
export function callKernel(kernels: Kernels, name: KernelName, args: Iterable<number>): void {
  (kernels[name] as (...args: number[]) => void)(...args);
}
