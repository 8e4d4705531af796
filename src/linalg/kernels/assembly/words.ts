// Counts the plain words of a text: up to 12 ASCII letters and digits between ASCII separators. In lower case,
// such a word is its own key. Anything else is left to the caller, who numbers it and calls tallyWord.
//
// A table is a record of uint32: its words so far; its entries so far, and before the current row and batch;
// the bits of its hash; then the addresses of its slots (a word's number + 1), its words, and the word and count
// of each entry of the batch; then two random odd multipliers of 64 bits.
// A word is 16 bytes: its key, then the number of entries up to and including its latest.
const WORDS = 0, ENTRIES = 4, ROW_START = 8, BATCH_START = 12, BITS = 16, SLOTS = 20, KEYS = 24, INDICES = 28, COUNTS = 32, MULTIPLIERS = 40; // prettier-ignore
const KEY_LENGTH = 12;

function keyOf(table: usize, word: usize): v128 {
  return i32x4.replace_lane(v128.load(load<usize>(table, KEYS) + word * 16), 3, 0);
}

function within(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/** Turns UTF-16 into a byte for each character: a plain one in lower case, 0 for a separator, else 255. */
export function classifyText(text: usize, length: usize, bytes: usize): void {
  const most = i16x8.splat(255);
  for (let at: usize = 0; at < length; at += 16) {
    const raw = i8x16.narrow_i16x8_u(
      i16x8.min_u(v128.load(text + 2 * at), most),
      i16x8.min_u(v128.load(text + 2 * at, 16), most),
    );
    const lower = v128.or(raw, i8x16.splat(32));
    const plain = v128.or(within(lower, 97, 26), within(raw, 48, 10));
    // An apostrophe, a plus or a number sign may be part of a word.
    const signs = v128.or(
      i8x16.eq(v128.or(raw, i8x16.splat(4)), i8x16.splat(39)),
      i8x16.eq(raw, i8x16.splat(43)),
    );
    v128.store(bytes + at, v128.or(v128.and(lower, plain), v128.or(signs, i8x16.lt_s(raw, i8x16.splat(0)))));
  }
  v128.store(bytes + length, i8x16.splat(0));
}

/** The slot that holds a key, or the empty one where it belongs. */
function findSlot(table: usize, key: v128): usize {
  const slots = load<usize>(table, SLOTS), bits = load<u64>(table, BITS) & 63; // prettier-ignore
  const mixed =
    <u64>i64x2.extract_lane(key, 0) * load<u64>(table, MULTIPLIERS) +
    <u64>i64x2.extract_lane(key, 1) * load<u64>(table, MULTIPLIERS + 8);
  let slot = <usize>(mixed >> (64 - bits));
  for (
    let word: usize;
    (word = load<usize>(slots + slot * 4));
    slot = (slot + 1) & ((1 << (<usize>bits)) - 1)
  ) {
    if (!v128.any_true(v128.xor(key, inline.always(keyOf(table, word - 1))))) break;
  }
  return slots + slot * 4;
}

/** Counts one occurrence of a word in the current row. */
export function tallyWord(table: usize, word: usize): void {
  const place = load<usize>(table, KEYS) + word * 16 + KEY_LENGTH;
  const entries = load<usize>(table, ENTRIES);
  const isNew = load<usize>(place) <= load<usize>(table, ROW_START);
  const entry = select<usize>(entries, load<usize>(place) - 1, isNew);
  const offset = (entry - load<usize>(table, BATCH_START)) * 4;
  const count = load<usize>(table, COUNTS) + offset;
  store<u32>(count, select<u32>(0, load<u32>(count), isNew) + 1);
  store<usize>(load<usize>(table, INDICES) + offset, word);
  store<usize>(place, entry + 1);
  store<usize>(table, entries + <usize>isNew, ENTRIES);
}

/** Counts from `at` on. Returns `length`, or the start of the first stretch that is no plain word. */
export function countPlainWords(table: usize, bytes: usize, at: usize, length: usize): usize {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), zero = i8x16.splat(0); // prettier-ignore
  while (at < length) {
    const gap = ctz(i8x16.bitmask(i8x16.ne(v128.load(bytes + at), zero)) | 0x10000);
    at += gap;
    if (gap == 16 || at >= length) continue;
    const window = v128.load(bytes + at);
    const size = ctz(i8x16.bitmask(i8x16.eq(window, zero)) | 0x10000);
    const key = v128.and(window, i8x16.gt_s(i8x16.splat(<i8>size), lanes));
    if (size > KEY_LENGTH || i8x16.bitmask(key) != 0) return at;
    const slot = inline.always(findSlot(table, key));
    if (!load<usize>(slot)) {
      const word = load<usize>(table, WORDS);
      v128.store(load<usize>(table, KEYS) + word * 16, key);
      store<usize>(slot, word + 1);
      store<usize>(table, word + 1, WORDS);
    }
    inline.always(tallyWord(table, load<usize>(slot) - 1));
    at += size;
  }
  return length;
}

/** Fills empty slots from the keys. The caller's own words have a key of zeros. */
export function fillSlots(table: usize): void {
  for (let word: usize = 0; word < load<usize>(table, WORDS); word++) {
    const key = keyOf(table, word);
    if (v128.any_true(key)) store<usize>(findSlot(table, key), word + 1);
  }
}
