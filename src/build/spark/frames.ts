// How a Node process talks to the Python that has started it, over its standard input and output: in frames of a key,
// a length and that many bytes. glue/latent_pipe.py is the other end. The calls block, as the solver's products do.
import { readSync, writeSync } from "node:fs";

/** The keys that are no partition's number. */
export const MORE = -1;
export const END = -2;
export const FAILED = -3;

export function send(key: number, data: Uint8Array = new Uint8Array(0)): void {
  for (const bytes of [new Uint8Array(Int32Array.of(key, data.length).buffer), data])
    for (let at = 0; at < bytes.length;) at += writeSync(1, bytes, at);
}

/** Ends the process if Python has gone. */
export function receive(): [key: number, data: Buffer] {
  const header = read(8);
  return [header.readInt32LE(0), read(header.readUInt32LE(4))];
}

function read(length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let at = 0, count; at < length; at += count)
    if ((count = readSync(0, bytes, at, length - at, null)) === 0) process.exit(0);
  return bytes;
}
