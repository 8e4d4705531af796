/** A longer word is cut to this many characters. */
export const WORD_LENGTH = 96;

/** A pattern with a Unicode property takes most of a millisecond to compile, so ASCII text is kept clear of them. */
export const NOT_ASCII = /[\x80-\uffff]/;
/** Letters that Unicode does not decompose, and Arabic letters that Persian keyboards type differently. */
const PLAIN: Readonly<Record<string, string>> = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ", ي: "ی", ك: "ک", ـ: "",
}; // prettier-ignore
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** The ideograph that each radical from U+2E80 on looks like, by Unicode's Equivalent_Unified_Ideograph. */
const RADICALS =
  "⺀厂乛乚乙亻冂⺇刀刂卜㔾小小兀尣尢⺑巳幺彑彐忄心扌攵\u2e9a旡日月歺母民氵氺灬爫爫丬牛犭王⺪目示礻⺮糹纟罓罒㓁冗⺵羊⺷⺸耂肀聿肉⺽艹艹艹虎衤覀西见角⻇讠贝⻊车辶辶辶邑钅長镸长门⻕阝雨青韦页风飞食⻞飠饣⻡马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟";

/** A text of the same length, with the usual ideograph for each radical or variant that looks like it. */
export function unifyIdeographs(text: string): string {
  return text.replace(/[\u2e80-\u2fd5\uf900-\ufad9]/g, (character) => {
    const usual = RADICALS[character.charCodeAt(0) - 0x2e80] ?? character.normalize("NFKC");
    return usual.length === 1 ? usual : character;
  });
}

/** A word as people are shown it: in lower case, with its accents, and with one kind of apostrophe. */
export function spelling(word: string): string {
  const short = word.slice(0, WORD_LENGTH);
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

/** Whether a word has letters that its language does not take for accented ones: German Länge is not lange. */
export function hasOwnLetters(word: string, language: string): boolean {
  if (language === "vi") return NOT_ASCII.test(word);
  return ["de", "sv", "fi", "et", "da", "no", "tr"].includes(language) && /[äöüåø]/.test(word);
}

/** In these languages a word's term needs its accents: for the stemmer to know its ending, or for its tone. */
export const TERMS_DEPEND_ON_ACCENTS: readonly string[] = ["ga", "hu", "lt", "sv", "tr", "vi"];

/** A spelling without its accents. Marks that are part of a letter, as in Devanagari, Thai or kana, stay. */
export function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word;
  // Accents on these alphabets, Arabic and Hebrew vowel points, Russian stress marks, the dots of ё, and skin tones.
  const optionalMarks =
    /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{N}])\p{M}+|(?<=\p{sc=Cyrillic})[\u0300\u0301]|(?<=е)\u0308|\p{Emoji_Modifier}/gu;
  return word
    .normalize("NFD")
    .replace(optionalMarks, "")
    .replace(/\p{Join_Control}/gu, "")
    .normalize("NFC")
    .replace(NOT_PLAIN, (letter) => PLAIN[letter]);
}
