import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Heap } from "../../src/linalg/kernels/heap.js";
import { root } from "../support/cli.js";
import { codeOf } from "../support/corpora.js";

const folder = join(root, "src/linalg/kernels");
const read = (path) => readFileSync(join(folder, path), "utf8");
const names = (parameters) => Array.from(parameters.matchAll(/(\w+):/g), (match) => match[1]).join();

test("the signatures are those of the compiled kernels, parameter by parameter", () => {
  const declared = Array.from(
    read("signatures.ts").matchAll(/^ +(?:& Typed<"(\w+)",|(\w+):) \((.*)\) =>/gm),
  ).flatMap(([, typed, plain, parameters]) =>
    (typed ? [`${typed}32`, `${typed}64`] : [plain]).map((name) => [name, names(parameters)]),
  );
  const assembly = readdirSync(join(folder, "assembly"))
    .map((name) => read(`assembly/${name}`))
    .join("");
  const compiled = Object.keys(new Heap(0).kernels)
    .filter((name) => name !== "memory")
    .map((name) => [name, names(new RegExp(`export function ${name}\\(([^)]*)`).exec(assembly)[1])]);
  expect(Object.fromEntries(declared)).toEqual(Object.fromEntries(compiled));
});

describe("a heap", () => {
  test("hands out no more than it has", () => {
    const heap = new Heap(1000);
    expect(codeOf(() => heap.reserve(heap.memory.buffer.byteLength))).toBe("INTERNAL");
    expect(codeOf(() => heap.reserve(NaN))).toBe("INTERNAL");
    expect(codeOf(() => heap.reserve(1000))).toBe("no error");
  });

  test("gives addresses within its own arrays only", () => {
    const [heap, other] = [new Heap(0), new Heap(0)];
    const array = heap.allocate(Float32Array, 4);
    expect(heap.at(array, 4) - heap.at(array)).toBe(16);
    for (const address of [() => heap.at(array, 5), () => heap.at(array, -1), () => other.at(array)])
      expect(codeOf(address)).toBe("INTERNAL");
  });
});
