/**
 * Frees large arrays now, and leaves them empty. A thread that only waits for others runs no garbage collection,
 * so they would otherwise stay through the peak of a fit. What is transferred to a closed port is dropped.
 */
export function discard(arrays: readonly ArrayBufferView[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
}
