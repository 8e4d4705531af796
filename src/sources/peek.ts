export interface Peeked<Chunk> {
  /** The first chunks: at least the length asked for, unless the stream is shorter. */
  head: Chunk[];
  /** The whole stream, `head` included. It can be iterated once. */
  all: AsyncIterable<Chunk>;
  /** Releases the stream without reading `all`. */
  close: () => Promise<void>;
}

/** Looks at the start of a stream that cannot be read twice, such as standard input. */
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
  const close = async (): Promise<void> => void (await rest.return());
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
