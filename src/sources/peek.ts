export interface Peeked<Chunk> {
  /**
   * The first chunks of the stream. Their total length is at least that requested, unless the stream is
   * shorter.
   */
  head: Chunk[];
  /** The whole stream, including `head`. It can be iterated only once. */
  all: AsyncIterable<Chunk>;
  /** Releases the stream without reading `all`. */
  close: () => Promise<void>;
}

/**
 * Reads chunks of a stream that cannot be read twice, such as standard input, until their lengths total at
 * least `length`. Returns those first chunks together with the whole stream.
 */
export async function peek<Chunk extends { length: number }>(
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  length: number,
): Promise<Peeked<Chunk>> {
  const rest = (async function* () {
    yield* chunks;
  })();
  const head: Chunk[] = [];
  for (let seen = 0; seen < length;) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
    seen += next.value.length;
  }
  const close = async (): Promise<void> => {
    await rest.return();
  };
  async function* all(): AsyncGenerator<Chunk> {
    try {
      yield* head;
      yield* rest;
    } finally {
      await close();
    }
  }
  return { head, all: all(), close };
}
