// A SIMD fast path for tokenising. It finds the plain words of a text, and numbers words in a hash table with
// linear probing. A plain word is up to 15 ASCII letters, digits and inner apostrophes between ASCII
// separators. The caller splits the rest of the text.
//
// A word's key is its UTF-8, followed by at least one zero byte and padded with zeros to whole blocks of 16
// bytes. Keys are stored end to end, and a word's number is the index of its first block. Block 0 is never
// used, so 0 marks an empty slot.
//
// The constants below are byte offsets into a table's header. Its uint32 fields are the number of blocks
// used, the number of tokens, the number of hash bits, and the addresses of the slots, keys, tokens and token
// starts. After four bytes of padding come two random odd 64-bit multipliers for the hash.
const BLOCKS = 0, TOKEN_COUNT = 4, BITS = 8, SLOTS = 12, KEYS = 16, TOKENS = 20, STARTS = 24, MULTIPLIERS = 32; // prettier-ignore

function within(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/**
 * Clamps eight UTF-16 code units to a byte's range. The hyphens U+2010 and U+2011 become "-", and any other
 * value above 255 becomes 255.
 */
function capped(codes: v128): v128 {
  const hyphens = i16x8.eq(v128.or(codes, i16x8.splat(1)), i16x8.splat(0x2011));
  return v128.bitselect(i16x8.splat(45), i16x8.min_u(codes, i16x8.splat(255)), hyphens);
}

/** Loads sixteen UTF-16 code units, and narrows each to a byte. */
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
 * Classifies UTF-16 text into one byte per character. An ASCII letter, digit or inner apostrophe becomes
 * itself in lower case. A separator becomes 0, or 1 if it can be part of a name such as max_size. The signs #
 * and +, which can also be part of a word, become 254, and anything else 255. The text must have a space on
 * each side.
 */
export function classifyText(text: usize, length: usize, bytes: usize): void {
  for (let at: usize = 0; at < length; at += 16) {
    const raw = narrowed(text + 2 * at), next = narrowed(text + 2 * at + 2), third = narrowed(text + 2 * at + 4); // prettier-ignore
    const lower = v128.or(raw, i8x16.splat(32));
    const apostrophes = equal(raw, 39);
    const inside = v128.and(apostrophes, v128.and(isPlain(narrowed(text + 2 * at - 2)), isPlain(next)));
    const plain = v128.or(isPlain(raw), inside);
    // These separators can be part of a name: $ - @ _, and a full stop unless white space follows it.
    let links = v128.or(v128.or(equal(raw, 36), equal(raw, 45)), v128.or(equal(raw, 64), equal(raw, 95)));
    links = v128.or(links, v128.andnot(equal(raw, 46), within(next, 0, 33)));
    // A comma before a digit can be part of a number.
    links = v128.or(links, v128.and(equal(raw, 44), within(next, 48, 10)));
    const signs = v128.or(equal(raw, 35), equal(raw, 43));
    // Leave to the caller any other apostrophe, all non-ASCII characters, and the case changes in words such
    // as camelCase and HTMLParser, which lower-casing would lose.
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

/** Returns the size in bytes, with padding, of the word key at this address. */
function sizeOf(key: usize): usize {
  let size: usize = 16;
  while (load<u8>(key + size - 1) != 0) size += 16;
  return size;
}

/** Hashes a key of `size` bytes, and returns the slot at which linear probing starts. */
function homeSlot(table: usize, key: usize, size: usize): usize {
  let hash: u64 = 0;
  let at = key;
  do
    hash =
      (rotl(hash, 29) ^ load<u64>(at)) * load<u64>(table, MULTIPLIERS) +
      load<u64>(at, 8) * load<u64>(table, MULTIPLIERS + 8);
  while ((at += 16) < key + size);
  return <usize>(hash >> (64 - <u64>load<u32>(table, BITS)));
}

/**
 * Returns the number of the word whose key, of `size` bytes, is at `key`. An unknown word is first added to
 * the table.
 */
function numberOf(table: usize, key: usize, size: usize): usize {
  const slots = load<usize>(table, SLOTS), keys = load<usize>(table, KEYS); // prettier-ignore
  let slot = inline.always(homeSlot(table, key, size));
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

/** Returns the number of the word whose zero-padded UTF-8 is at `key`, adding it to the table if necessary. */
export function numberWord(table: usize, key: usize): usize {
  return numberOf(table, key, sizeOf(key));
}

/**
 * Looks up or adds every word of another table, whose `keys` take `bytes` bytes. Each word's number in this
 * table is written to `numbers`, at the index of its number in the other table.
 */
export function numberWords(table: usize, keys: usize, bytes: usize, numbers: usize): void {
  let read: u32 = 0;
  for (let at: usize = 16, ahead = at; at < bytes; at += inline.always(sizeOf(keys + at))) {
    // Prefetch the slots and keys of many words at once, so that their cache misses overlap.
    for (const stop: usize = at < ahead ? at : min(bytes, at + 1024); ahead < stop; ahead += 16) {
      const word = load<usize>(
        load<usize>(table, SLOTS) + 4 * inline.always(homeSlot(table, keys + ahead, 16)),
      );
      read |= load<u32>(load<usize>(table, KEYS) + 16 * word);
    }
    store<usize>(
      numbers + at / 4,
      inline.always(numberOf(table, keys + at, inline.always(sizeOf(keys + at)))),
    );
  }
  // This store stops the compiler from removing the prefetching reads. Address 0 is never allocated.
  store<u32>(0, read);
}

/** Appends a token to the table: the word's number, and its start offset in the text. */
export function addToken(table: usize, word: usize, start: usize): void {
  const count = load<usize>(table, TOKEN_COUNT);
  store<usize>(load<usize>(table, TOKENS) + count * 4, word);
  store<usize>(load<usize>(table, STARTS) + count * 4, start);
  store<usize>(table, count + 1, TOKEN_COUNT);
}

/**
 * Appends a token for each plain (short ASCII) word of the classified text from `at` to `end`, adding
 * `offset` to its start. Stops at the first word that is not plain and returns its position, or else returns
 * `end`. `key` is 16 bytes of scratch space.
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

/**
 * Returns the first position from `at` on in the output of `classifyText` where a sign (class 1 or 254) may
 * touch a word, as in max_size or --force. Returns `length` or more if there is none.
 */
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
