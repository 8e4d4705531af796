// The protocol between a Node process and the Python process that started it, over standard input and output.
// A frame is an int32 key, a uint32 length and that number of bytes. glue/latent_pipe.py is the other end.
// The calls block, because the solver's matrix products are synchronous.
import { readSync, writeSync } from "node:fs";

/**
 * The frame key that requests the next input item. Control keys are negative. A data frame's key is its
 * partition number, or 0 if it needs none.
 */
export const MORE = -1;
/** The frame key that ends a sequence of frames. */
export const END = -2;
/** The frame key that reports an error, which the frame's data describes. */
export const FAILED = -3;

export function send(key: number, data: Uint8Array = new Uint8Array(0)): void {
  for (const bytes of [new Uint8Array(Int32Array.of(key, data.length).buffer), data])
    for (let at = 0; at < bytes.length;) at += writeSync(1, bytes, at);
}

/** Reads the next frame from standard input. Exits the process if Python has closed the pipe. */
export function receive(): [key: number, data: Buffer] {
  const header = read(8);
  return [header.readInt32LE(0), read(header.readUInt32LE(4))];
}

function read(length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  let at = 0;
  while (at < length) {
    const count = readSync(0, bytes, at, length - at, null);
    if (count === 0) process.exit(0);
    at += count;
  }
  return bytes;
}
