// A long job on a Remote that hands out its result in pieces. Each call asks for the next piece.
import type { JobOptions } from "../progress.js";
import { type Remote, serve } from "./remote.js";

/** The first request brings the job. */
type Request<Input> = { readonly input: Input; readonly threads: number | undefined } | undefined;
export type Producer<Input, Piece> = Remote<Request<Input>, IteratorResult<Piece>>;

/**
 * Starts the job at once, and gives `buffers` away to it. At most `window` pieces exist at a time, the one that the
 * caller holds included. Shared memory in a piece is not copied.
 */
export function streamFrom<Input, Piece>(
  producer: Producer<Input, Piece>,
  { input, buffers, window }: { input: Input; buffers: ArrayBuffer[]; window: number },
  job: JobOptions,
): AsyncIterable<Piece> {
  const asked = [producer.call({ input, threads: job.threads }, buffers, job)];
  while (asked.length < window) asked.push(producer.call(undefined));
  return (async function* () {
    for (let next = await asked.shift(); next && !next.done; next = await asked.shift()) {
      yield next.value;
      asked.push(producer.call(undefined));
    }
  })();
}

/** The body of a Producer's thread. */
export function serveStream<Input, Piece>(
  produce: (input: Input, job: JobOptions) => AsyncIterator<Piece>,
): void {
  let pieces: AsyncIterator<Piece>;
  serve<Request<Input>, IteratorResult<Piece>>(async (request, onProgress) => {
    if (request) pieces = produce(request.input, { threads: request.threads, onProgress });
    return [await pieces.next()];
  });
}
