export interface Peeked<Chunk> {
  /** The first chunks: at least the length asked for, unless the stream is shorter. */
  head: Chunk[];
  /** Whether `head` is known to be the whole stream. */
  ended: boolean;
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
  let ended = false;
  for (let seen = 0; seen < length && !ended;) {
    const next = await rest.next();
    if (next.done) ended = true;
    else {
      head.push(next.value);
      seen += next.value.length;
    }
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
  return { head, ended, all: all(), close };
}
