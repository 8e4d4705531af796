/** The maximum length of a word, in UTF-16 code units. Longer words are truncated. */
export const MAX_WORD_LENGTH = 96;

/**
 * Matches any non-ASCII character. Callers test this first so that ASCII text avoids the patterns with
 * Unicode properties, each of which takes most of a millisecond to compile.
 */
export const NOT_ASCII = /[\x80-\uffff]/;
/**
 * Replacements for letters that Unicode does not decompose, and for Arabic letters that Persian keyboards
 * type differently.
 */
const REPLACEMENTS: Readonly<Record<string, string>> = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ", ي: "ی", ك: "ک", ـ: "",
}; // prettier-ignore
const REPLACED_LETTERS = new RegExp(`[${Object.keys(REPLACEMENTS).join("")}]`, "g");

/** The ordinary ideograph for each CJK radical from U+2E80 on, from Unicode's Equivalent_Unified_Ideograph. */
const RADICALS =
  "⺀厂乛乚乙亻冂⺇刀刂卜㔾小小兀尣尢⺑巳幺彑彐忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛犭王⺪目示礻⺮糹纟罓罒㓁冗⺵羊⺷⺸耂肀聿肉⺽艹艹艹虎衤覀西见角⻇讠贝⻊车辶辶辶邑钅長镸长门⻕阝雨青韦页风飞食⻞飠饣⻡马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";

/**
 * Replaces each CJK radical or compatibility ideograph with the ordinary ideograph that it looks like. The
 * text keeps its length, so offsets stay valid.
 */
export function unifyIdeographs(text: string): string {
  return text.replace(/[\u2e80-\u2fd5\uf900-\ufad9]/g, (character) => {
    const usual = RADICALS[character.charCodeAt(0) - 0x2e80] ?? character.normalize("NFKC");
    return usual.length === 1 ? usual : character;
  });
}

/**
 * Returns a word's spelling, which is how it is shown to users: in lower case, NFKC-normalised, with its
 * accents and with straight apostrophes. "Café’s" becomes "café's".
 */
export function spelling(word: string): string {
  const short = word.slice(0, MAX_WORD_LENGTH);
  if (!NOT_ASCII.test(short)) return short.toLowerCase();
  return unifyIdeographs(short)
    .toWellFormed()
    .replace(/[\u00ad\u2060]|\p{Variation_Selector}/gu, "")
    .replace(/[’ʼ]/g, "'")
    .normalize("NFKC")
    .replaceAll("\u2010", "-")
    .replaceAll("İ", "i")
    .toLowerCase();
}

/**
 * True if the word contains a letter with a diacritic that its language treats as a separate letter. For
 * example, German "Länge" must not be confused with "lange".
 */
export function hasDistinctLetters(word: string, language: string): boolean {
  if (language === "vi") return NOT_ASCII.test(word);
  return ["de", "sv", "fi", "et", "da", "no", "tr"].includes(language) && /[äöüåø]/.test(word);
}

/**
 * The languages in which a term is computed from the accented word, either because the stemmer needs accents
 * to recognise endings, or because accents mark tone.
 */
export const TERMS_DEPEND_ON_ACCENTS: readonly string[] = ["ga", "hu", "lt", "sv", "tr", "vi"];

/**
 * Removes the accents from a spelling: "café" becomes "cafe". Combining marks that are an essential part of a
 * letter, as in Devanagari, Thai or kana, are kept.
 */
export function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word;
  // The marks to remove: Latin and Greek accents, Arabic and Hebrew vowel points, Russian stress marks, the
  // dots of ё, and emoji skin tones.
  const optionalMarks =
    /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{N}])\p{M}+|(?<=\p{sc=Cyrillic})[\u0300\u0301]|(?<=е)\u0308|\p{Emoji_Modifier}/gu;
  return word
    .normalize("NFD")
    .replace(optionalMarks, "")
    .replace(/\p{Join_Control}/gu, "")
    .normalize("NFC")
    .replace(REPLACED_LETTERS, (letter) => REPLACEMENTS[letter]);
}
