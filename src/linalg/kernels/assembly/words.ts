// Finds the plain words of a text, and numbers words in a hash table with linear probing. A plain word is up to 15 ASCII letters,
// digits and inner apostrophes between ASCII separators. The caller splits the rest of the text.
//
// A word's key is its UTF-8, followed by at least one zero and padded with zeros to whole blocks of 16 bytes. Keys lie one
// after another, and a word's number is that of its first block. Block 0 is never used, so 0 marks an empty slot.
// A table is a record of uint32: its blocks and its tokens so far; the bits of its hash; the addresses of its slots, its keys, its
// tokens and their starts; a gap; and two random odd multipliers of 64 bits.
const BLOCKS = 0, TOKEN_COUNT = 4, BITS = 8, SLOTS = 12, KEYS = 16, TOKENS = 20, STARTS = 24, MULTIPLIERS = 32; // prettier-ignore

function within(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/** Eight characters, with "-" for the hyphens U+2010 and U+2011, and 255 for any other that is larger than a byte. */
function capped(codes: v128): v128 {
  const hyphens = i16x8.eq(v128.or(codes, i16x8.splat(1)), i16x8.splat(0x2011));
  return v128.bitselect(i16x8.splat(45), i16x8.min_u(codes, i16x8.splat(255)), hyphens);
}

/** Sixteen characters as bytes. */
function narrowed(text: usize): v128 {
  return i8x16.narrow_i16x8_u(
    inline.always(capped(v128.load(text))),
    inline.always(capped(v128.load(text, 16))),
  );
}

function equal(bytes: v128, value: i8): v128 {
  return i8x16.eq(bytes, i8x16.splat(value));
}

function isPlain(bytes: v128): v128 {
  return v128.or(within(v128.or(bytes, i8x16.splat(32)), 97, 26), within(bytes, 48, 10));
}

/**
 * Turns UTF-16 into a byte for each character: a plain one in lower case, 0 for a separator, 1 for a separator that
 * may be part of a name, 254 for a sign that may be part of a word too, and 255 for the rest. The text must have a
 * space on either side.
 */
export function classifyText(text: usize, length: usize, bytes: usize): void {
  for (let at: usize = 0; at < length; at += 16) {
    const raw = narrowed(text + 2 * at), next = narrowed(text + 2 * at + 2), third = narrowed(text + 2 * at + 4); // prettier-ignore
    const lower = v128.or(raw, i8x16.splat(32));
    const apostrophes = equal(raw, 39);
    const inside = v128.and(apostrophes, v128.and(isPlain(narrowed(text + 2 * at - 2)), isPlain(next)));
    const plain = v128.or(isPlain(raw), inside);
    // $ - @ _, and a full stop unless white space follows it.
    let links = v128.or(v128.or(equal(raw, 36), equal(raw, 45)), v128.or(equal(raw, 64), equal(raw, 95)));
    links = v128.or(links, v128.andnot(equal(raw, 46), within(next, 0, 33)));
    // A comma ahead of a digit.
    links = v128.or(links, v128.and(equal(raw, 44), within(next, 48, 10)));
    const signs = v128.or(equal(raw, 35), equal(raw, 43));
    // Any other apostrophe, all that is not ASCII, and the humps of camelCase and HTMLParser, which lower case would lose.
    const beforeHump = v128.or(within(raw, 97, 26), v128.and(within(raw, 65, 26), within(third, 97, 26)));
    const others = v128.or(
      v128.or(v128.xor(apostrophes, inside), i8x16.lt_s(raw, i8x16.splat(0))),
      v128.and(beforeHump, within(next, 65, 26)),
    );
    const special = v128.or(v128.and(links, i8x16.splat(1)), v128.and(signs, i8x16.splat(-2)));
    v128.store(bytes + at, v128.or(v128.or(v128.and(lower, plain), others), special));
  }
  v128.store(bytes + length, i8x16.splat(0));
}

/** The bytes of the key at this address. */
function sizeOf(key: usize): usize {
  let size: usize = 16;
  while (load<u8>(key + size - 1) != 0) size += 16;
  return size;
}

/** The first slot to look in for a key of this size. */
function homeOf(table: usize, key: usize, size: usize): usize {
  let hash: u64 = 0;
  let at = key;
  do
    hash =
      (rotl(hash, 29) ^ load<u64>(at)) * load<u64>(table, MULTIPLIERS) +
      load<u64>(at, 8) * load<u64>(table, MULTIPLIERS + 8);
  while ((at += 16) < key + size);
  return <usize>(hash >> (64 - <u64>load<u32>(table, BITS)));
}

/** The number of the word whose key, of `size` bytes, is at this address. A new word is added. */
function numberOf(table: usize, key: usize, size: usize): usize {
  const slots = load<usize>(table, SLOTS), keys = load<usize>(table, KEYS); // prettier-ignore
  let slot = inline.always(homeOf(table, key, size));
  for (
    let word: usize;
    (word = load<usize>(slots + slot * 4));
    slot = (slot + 1) & ((1 << load<usize>(table, BITS)) - 1)
  ) {
    let at: usize = 0;
    while (!v128.any_true(v128.xor(v128.load(key + at), v128.load(keys + word * 16 + at))))
      if ((at += 16) == size) return word;
  }
  const added = load<usize>(table, BLOCKS);
  for (let at: usize = 0; at < size; at += 16) v128.store(keys + added * 16 + at, v128.load(key + at));
  store<usize>(slots + slot * 4, added);
  store<usize>(table, added + size / 16, BLOCKS);
  return added;
}

export function numberWord(table: usize, key: usize): usize {
  return numberOf(table, key, sizeOf(key));
}

/** Numbers the words of another table, whose keys take `bytes` bytes. `numbers` gets an entry for each of their blocks. */
export function numberWords(table: usize, keys: usize, bytes: usize, numbers: usize): void {
  let read: u32 = 0;
  for (let at: usize = 16, ahead = at; at < bytes; at += inline.always(sizeOf(keys + at))) {
    // Reading the slots and keys of many words at once lets their cache misses overlap.
    for (const stop: usize = at < ahead ? at : min(bytes, at + 1024); ahead < stop; ahead += 16) {
      const word = load<usize>(
        load<usize>(table, SLOTS) + 4 * inline.always(homeOf(table, keys + ahead, 16)),
      );
      read |= load<u32>(load<usize>(table, KEYS) + 16 * word);
    }
    store<usize>(
      numbers + at / 4,
      inline.always(numberOf(table, keys + at, inline.always(sizeOf(keys + at)))),
    );
  }
  // No array has the first line of a heap. Without this store, the compiler would drop the reads.
  store<u32>(0, read);
}

/** Appends a token: a word's number, and where it starts. */
export function addToken(table: usize, word: usize, start: usize): void {
  const count = load<usize>(table, TOKEN_COUNT);
  store<usize>(load<usize>(table, TOKENS) + count * 4, word);
  store<usize>(load<usize>(table, STARTS) + count * 4, start);
  store<usize>(table, count + 1, TOKEN_COUNT);
}

/**
 * Appends the plain words from `at` on, in lower case, with `offset` added to their starts. `key` is room for one block.
 * Returns `end`, or the start of the first stretch that is no plain word.
 */
export function addPlainWords(
  table: usize,
  bytes: usize,
  at: usize,
  end: usize,
  offset: usize,
  key: usize,
): usize {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), link = i8x16.splat(1); // prettier-ignore
  while (at < end) {
    const gap = ctz(i8x16.bitmask(i8x16.gt_u(v128.load(bytes + at), link)) | 0x10000);
    at += gap;
    if (gap == 16 || at >= end) continue;
    const window = v128.load(bytes + at);
    const size = ctz(i8x16.bitmask(i8x16.le_u(window, link)) | 0x10000);
    const word = v128.and(window, i8x16.gt_s(i8x16.splat(<i8>size), lanes));
    if (size == 16 || i8x16.bitmask(word) != 0) return at;
    v128.store(key, word);
    inline.always(addToken(table, inline.always(numberOf(table, key, 16)), offset + at));
    at += size;
  }
  return end;
}

/** The first place from `at` on where a sign and a word may touch, as they do in every name; else `length` or more. */
export function findName(bytes: usize, at: usize, length: usize): usize {
  for (; at < length; at += 16) {
    const here = v128.load(bytes + at), next = v128.load(bytes + at + 1); // prettier-ignore
    const signHere = v128.or(equal(here, 1), equal(here, -2)), signNext = v128.or(equal(next, 1), equal(next, -2)); // prettier-ignore
    const touching = i8x16.bitmask(
      v128.andnot(v128.xor(signHere, signNext), v128.or(equal(here, 0), equal(next, 0))),
    );
    if (touching != 0) return at + ctz(touching);
  }
  return length;
}
