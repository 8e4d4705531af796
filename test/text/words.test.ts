import { createRequire } from "node:module";
import fc from "fast-check";
import porter from "natural/lib/natural/stemmers/porter_stemmer.js";
import { describe, expect, test } from "vitest";
import { readRecords } from "../../src/sources/records.js";
import { WordTable } from "../../src/terms/word-table.js";
import { isStopTerm } from "../../src/text/marks.js";
import { namesIn } from "../../src/text/names.js";
import { spelling } from "../../src/text/folding.js";
import { detectLanguage } from "../../src/text/language.js";
import { splitPassages } from "../../src/text/passages.js";
import { analyserFor, naturalStemmer } from "../../src/text/natural.js";
import { NATURAL_STEMMERS, STEMMED_LANGUAGES, stemmerFor } from "../../src/text/stemmers.js";
import { analysisFor } from "../../src/text/stop-words.js";

const analyserOf = (language) => analyserFor(analysisFor(language, { stopWords: [] }));
const [english, plain] = [analyserOf("en"), analyserOf("none")];
const pieces = (text) => plain.tokens(text).map(({ start, end }) => text.slice(start, end));
const terms = (text, analyser = english) => analyser.tokens(text).map(({ term }) => term);

describe("splitting", () => {
  test.each([
    ["don't stop, O’Brien: 'quoted' POL-358", ["don't", "stop", "O’Brien", "quoted", "POL", "358"]],
    ["C++ and C# but a+b", ["C++", "and", "C#", "but", "a", "b"]],
    ["आधुनिक मानक हिन्दी", ["आधुनिक", "मानक", "हिन्दी"]],
    ["தமிழ் மொழி", ["தமிழ்", "மொழி"]],
    ["ภาษาไทยง่าย", ["ภาษา", "ไทย", "ง่าย"]],
    ["データベースを開く", ["データベース", "を", "開く"]],
    ["𝐀𝐁 😀 x\ud800y", ["𝐀𝐁", "😀", "x", "y"]],
    ["ok👍🏽👩‍🚀🇸🇪🇫🇮 © ❤️", ["ok", "👍🏽", "👩‍🚀", "🇸🇪", "🇫🇮", "❤️"]],
    ["Python으로", ["Python", "으로"]],
  ])("%s", (text, words) => expect(pieces(text)).toEqual(words));

  test.each([
    ["call os.path.join(a_b) or e-mail me. Then stop", ["os.path.join", "a_b", "e-mail"]],
    [
      "git log -p --dry-run; __slots__ $HOME @user #tag .NET",
      ["-p", "--dry-run", "__slots__", "$HOME", "@user", "#tag", ".NET"],
    ],
    ["CD4+ and CD8- cells, C++", ["CD4+", "CD8-", "C++"]],
    ["wait...what -- a dash--here, me@host ______ blank a+b", []],
  ])("the names in %s", (text, names) =>
    expect(namesIn(text).map((span) => text.slice(...span))).toEqual(names),
  );

  test("Chinese is split inside other text", () => {
    expect(pieces("use 认证系统使用JWT令牌")).toEqual(
      expect.arrayContaining(["use", "认证", "系统", "JWT", "令牌"]),
    );
  });

  test("a long run without spaces splits as its sentences do", () => {
    expect(pieces("我们使用系统".repeat(20_000))).toEqual(Array(20_000).fill(pieces("我们使用系统")).flat());
  });
});

describe("terms", () => {
  test.each([
    ["Guénon", "Gue\u0301non guenon GUENON"],
    ["Straße", "STRASSE"],
    ["ﬁnding", "finds ＦＩＮＤ"],
    ["user", "user's users USERS’"],
    ["co\u00adoperate", "cooperating"],
    ["İstanbul", "istanbul"],
    ["ΟΔΟΣ", "οδός"],
  ])("%s is one term with %s", (word, others) => expect(new Set(terms(`${word} ${others}`)).size).toBe(1));

  test.each(["कम काम", "かき かぎ", "ข้าว ข่าว", "мой мои", "will wills", "c d"])("%s stay apart", (pair) => {
    const [a, b] = pair.split(" ");
    expect(english.term(a)).not.toBe(english.term(b));
  });

  test("function words and their contractions are stop words, but letters are not", () => {
    expect(terms("the not will don't it's we'll").every(isStopTerm)).toBe(true);
    expect(terms("c d 7").some(isStopTerm)).toBe(false);
  });

  test("skipping Porter's idle steps changes no stem", async () => {
    const words = new Set<string>();
    for await (const batch of readRecords("corpora/state-of-the-union.jsonl.gz")) {
      for (const { text } of batch) for (const word of text.toLowerCase().match(/[a-z]+/g)) words.add(word);
    }
    const endings =
      "ational enci anci izer bli alli entli eli ousli ator alism aliti iviti biliti logi iciti ou iti ll eed".split(
        " ",
      );
    for (const ending of endings) for (const root of ["form", "gener", "b"]) words.add(root + ending);
    // Without a revision, the stemmer is Porter's alone.
    const stem = stemmerFor({ language: "en", stopWords: [] }, naturalStemmer);
    expect([...words].filter((word) => stem(word) !== porter.stem(word))).toEqual([]);
  });

  const inflections = {
    en: "connected connections",
    de: "Häuser Haus",
    es: "información informaciones",
    fa: "کتاب كتاب",
    fr: "l'aimée aimer",
    it: "dell'amico amici",
    nl: "boeken boek",
    no: "bilene bil",
    pt: "informação informações",
    ru: "красивый красивая",
    sv: "bilarna bil",
    uk: "красивий красива",
    id: "membaca baca",
    ja: "コンピューター コンピュータ",
    ar: "المعلمون معلم",
    bg: "градовете град",
    da: "hundene hund",
    el: "ανθρώπους άνθρωπος",
    fi: "talossa talo",
    ga: "cáilíochta gcáilíocht",
    hi: "लड़कों लड़का",
    hu: "házban ház",
    hy: "քաղաքներ քաղաք",
    lt: "namuose namas",
    ne: "किताबहरू किताब",
    ro: "copiilor copii",
    sr: "gradovima gradovi",
    ta: "புத்தகங்கள் புத்தகம்",
    tr: "kitaplardan kitap",
  };
  test.each(STEMMED_LANGUAGES)("%s joins the forms of a word", (language) => {
    expect(new Set(terms(inflections[language], analyserOf(language))).size).toBe(1);
  });

  test("Swedish stems keep a final å or ö", () => {
    for (const forms of ["nivå nivåer nivåerna", "byrå byråer", "miljö miljöer"])
      expect(new Set(terms(forms, analyserOf("sv"))).size).toBe(1);
  });

  test("a German word is no stop word for looking like one without its dots", () => {
    expect(terms("Größe Länge ändern große lange für fur", analyserOf("de")).map(isStopTerm)).toEqual([
      false,
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
  });

  test("the commonest Russian words are stop words", () => {
    expect(terms("не это по в и что её", analyserOf("ru")).every(isStopTerm)).toBe(true);
  });

  test("a stem does not depend on the words before it", () => {
    const stem = stemmerFor({ language: "nl", stopWords: [] }, naturalStemmer);
    const before = stem("wonderbar");
    stem("kleine");
    expect(stem("wonderbar")).toBe(before);
  });

  test("a stemmed language has stop words of its own, unless no list has it", () => {
    const count = (language) => analysisFor(language, { stopWords: [] }).stopWords.length;
    expect(STEMMED_LANGUAGES.filter((language) => count(language) <= count("xx"))).toEqual([
      "ne",
      "sr",
      "ta",
    ]);
  });
});

test("the kernels find the words, names and terms that the splitter does", () => {
  const fragment = fc.constantFrom(
    ..."a B 7 abcdefghijklmno abcdefghijklmnopq é \u0301 ' + # ++ c 认证 巨集 😀 \ud800 _ - - . $ \u2010 Ab XMLfile \u0000 @ ` [ \u0141".split(
      " ",
    ),
    " ",
    " ",
    "\n",
  );
  const text = fc.array(fragment, { maxLength: 40 }).map((parts) => parts.join(""));
  const long = [
    Array.from({ length: 90_000 }, (_, i) => `w${i} é${i % 50}`).join(" "),
    "é".repeat(8000) + " end",
  ];
  const analysed = (word) => [spelling(word), ...plain.termsOf(word)].join(" ");
  const law = fc.property(fc.array(text, { maxLength: 4 }), (texts) => {
    const table = new WordTable();
    texts.forEach((one) => {
      const counted = Array.from(table.tokenise(one).words, (word) => analysed(table.word(word)));
      expect(counted.sort()).toEqual(
        [
          ...plain.tokens(one).map(({ start, end }) => one.slice(start, end)),
          ...namesIn(one).map((span) => `=${one.slice(...span)}`),
        ]
          .map(analysed)
          .sort(),
      );
    });
  });
  fc.assert(law, { seed: 1, numRuns: 600, examples: [[long]] });
});

test("passages cover a text, stay short, and keep to their page", () => {
  const part = fc.constantFrom(
    "A sentence of some length. ".repeat(9),
    "\n\n",
    "\f",
    "x".repeat(900),
    "😀".repeat(700),
    " ",
  );
  const law = fc.property(fc.array(part, { maxLength: 60, size: "max" }), (parts) => {
    const text = parts.join("");
    const passages = splitPassages(text).map((span) => text.slice(...span));
    expect(passages.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    for (const passage of passages.filter((one) => /\S/.test(one))) {
      expect(passage.length <= 3000 && !passage.includes("\f") && passage.isWellFormed()).toBe(true);
    }
  });
  fc.assert(law, { seed: 1, numRuns: 60 });
});

test("the language is that of the majority, and English when there is too little to tell", async () => {
  const german =
    "Die Kinder spielen heute im Garten, während ihre Eltern in der Küche das Abendessen vorbereiten.";
  const french =
    "Les enfants jouent aujourd'hui dans le jardin pendant que leurs parents préparent le dîner.";
  expect(await detectLanguage([...Array(30).fill(german), ...Array(9).fill(french)])).toBe("de");
  expect(await detectLanguage(Array(30).fill(french))).toBe("fr");
  expect(await detectLanguage(Array(5).fill(german))).toBe("en");
});

test.each(NATURAL_STEMMERS)("the bundled stemmer of %s is natural's own", (language) => {
  const file =
    { en: "porter_stemmer", id: "indonesian/stemmer_id", ja: "stemmer_ja" }[language] ??
    `porter_stemmer_${language}`;
  const original = createRequire(import.meta.url)(`natural/lib/natural/stemmers/${file}.js`);
  const words = [
    ...analysisFor(language, { stopWords: [] }).stopWords,
    "nationalities",
    "membacakan",
    "コンピューター",
    "книгами",
  ];
  const stems = (stemmer) => words.map((word) => Object.create(stemmer).stem(word));
  expect(stems(naturalStemmer(language))).toEqual(stems(original));
});
