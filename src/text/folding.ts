/** A longer word is cut to this many characters. */
export const WORD_LENGTH = 96;

/** A pattern with a Unicode property takes most of a millisecond to compile, so ASCII text is kept clear of them. */
export const NOT_ASCII = /[\x80-\uffff]/;
/** Letters that Unicode does not decompose, and Arabic letters that Persian keyboards type differently. */
const PLAIN: Readonly<Record<string, string>> = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ", ي: "ی", ك: "ک", ـ: "",
}; // prettier-ignore
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** A word as people are shown it: in lower case, with its accents, and with one kind of apostrophe. */
export function spelling(word: string): string {
  const short = word.slice(0, WORD_LENGTH);
  if (!NOT_ASCII.test(short)) return short.toLowerCase();
  return short
    .toWellFormed()
    .replace(/[\u00ad\u2060]|\p{Variation_Selector}/gu, "")
    .replace(/[’ʼ]/g, "'")
    .normalize("NFKC")
    .replaceAll("İ", "i")
    .toLowerCase();
}

/** A spelling without its accents. Marks that are part of a letter, as in Devanagari, Thai or kana, stay. */
export function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word;
  // Accents on these alphabets, Arabic and Hebrew vowel points, Russian stress marks, and the dots of ё.
  const optionalMarks =
    /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{N}])\p{M}+|(?<=\p{sc=Cyrillic})[\u0300\u0301]|(?<=е)\u0308/gu;
  return word
    .normalize("NFD")
    .replace(optionalMarks, "")
    .replace(/\p{Join_Control}/gu, "")
    .normalize("NFC")
    .replace(NOT_PLAIN, (letter) => PLAIN[letter]);
}
