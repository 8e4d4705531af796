// Counts the plain words of a text: up to 12 ASCII letters, digits and inner apostrophes between ASCII separators. In lower case,
// such a word is its own key. Anything else is left to the caller, who numbers it and calls tallyWord.
//
// A table is a record of uint32: its words so far; its entries so far, and before the current row and batch;
// the bits of its hash; then the addresses of its slots (a word's number + 1), its words, and the word and count
// of each entry of the batch; then the emphasis, a bit that is set in a cell in place of counting; then two random odd multipliers of 64 bits.
// A word is 16 bytes: its key, then the number of entries up to and including its latest.
const WORDS = 0, ENTRIES = 4, ROW_START = 8, BATCH_START = 12, BITS = 16, SLOTS = 20, KEYS = 24, INDICES = 28, COUNTS = 32, EMPHASIS = 36, MULTIPLIERS = 40; // prettier-ignore
const KEY_LENGTH = 12;
const MOST: u32 = 0xfffff;

function keyOf(table: usize, word: usize): v128 {
  return i32x4.replace_lane(v128.load(load<usize>(table, KEYS) + word * 16), 3, 0);
}

function within(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

/** Sixteen characters as bytes, with 255 for any that is larger. */
function narrowed(text: usize): v128 {
  const most = i16x8.splat(255);
  return i8x16.narrow_i16x8_u(i16x8.min_u(v128.load(text), most), i16x8.min_u(v128.load(text, 16), most));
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
  const cell = select<u32>(0, load<u32>(count), isNew), emphasis = load<u32>(table, EMPHASIS); // prettier-ignore
  if (emphasis != 0 && isNew) return;
  store<u32>(count, emphasis != 0 ? cell | emphasis : cell + <u32>((cell & MOST) < MOST));
  store<usize>(load<usize>(table, INDICES) + offset, word);
  store<usize>(place, entry + 1);
  store<usize>(table, entries + <usize>isNew, ENTRIES);
}

/** Counts from `at` on. Returns `length`, or the start of the first stretch that is no plain word. */
export function countPlainWords(table: usize, bytes: usize, at: usize, length: usize): usize {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), link = i8x16.splat(1); // prettier-ignore
  while (at < length) {
    const gap = ctz(i8x16.bitmask(i8x16.gt_u(v128.load(bytes + at), link)) | 0x10000);
    at += gap;
    if (gap == 16 || at >= length) continue;
    const window = v128.load(bytes + at);
    const size = ctz(i8x16.bitmask(i8x16.le_u(window, link)) | 0x10000);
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

/** Fills empty slots from the keys. The caller's own words have a key of zeros. */
export function fillSlots(table: usize): void {
  for (let word: usize = 0; word < load<usize>(table, WORDS); word++) {
    const key = keyOf(table, word);
    if (v128.any_true(key)) store<usize>(findSlot(table, key), word + 1);
  }
}
