// The vocabulary of common English rating scales (Likert scales), and the order of their answers.

/** The negative and positive ends of each bipolar rating scale. */
const POLES = [
  ["disagree", "agree"],
  ["dissatisfied", "satisfied"],
  ["unlikely", "likely"],
  ["unimportant", "important"],
  ["inaccurate", "accurate"],
];
/** Intensifiers, from weakest to strongest. "" is the bare answer, such as "agree" with no intensifier. */
const INTENSIFIERS = [
  ["slightly", "a little", "mildly"],
  ["somewhat", "tend to", "rather", "partly", "partially", "fairly"],
  ["moderately"],
  ["mostly", "quite"],
  [""],
  ["very"],
  ["strongly"],
  ["very strongly", "extremely", "completely", "totally", "entirely", "definitely"],
];
const MIDDLE = ["neutral", "neither", "undecided", "neutral no opinion", "indifferent"];
const FREQUENCIES = [
  ["never"],
  ["almost never", "very rarely", "hardly ever"],
  ["rarely", "seldom"],
  ["occasionally"],
  ["sometimes"],
  ["about half the time"],
  ["fairly often"],
  ["often", "frequently"],
  ["very often", "very frequently", "usually", "most of the time"],
  ["almost always"],
  ["always"],
];
/** Matches a normalised answer that is a non-response, such as "dont know", and is read as a missing value. */
export const NO_ANSWER =
  /^(i )?(dont know|do not know|not applicable|does not apply|prefer not to (say|answer)|no answer|no opinion|not sure|unsure)$/;

/** Maps each answer of one rating scale to a number that orders it. On a bipolar scale, 0 is neutral. */
export type Ranks = ReadonlyMap<string, number>;

/**
 * The ranks of negations such as "not at all likely", which form the low end of a unipolar scale. They are
 * fractional, which marks them as having no opposite answer on the positive side.
 */
const NEGATIONS = { "not at all": -9.5, not: -1.5, "not very": -0.5, "not so": -0.5, "not too": -0.5 };

function ranksBetween(negative: string, positive: string): Ranks {
  const middle = [
    ...MIDDLE,
    ...["nor", "or"].flatMap((or) => [
      `neither ${positive} ${or} ${negative}`,
      `neither ${negative} ${or} ${positive}`,
    ]),
  ];
  const ranks = new Map(middle.map((words) => [words, 0]));
  INTENSIFIERS.forEach((degrees, strength) => {
    for (const degree of degrees) {
      for (const [pole, rank] of [
        [negative, -strength - 1],
        [positive, strength + 1],
      ] as const)
        ranks.set(`${degree} ${pole}`.trim(), rank).set(`${pole} ${degree}`.trim(), rank);
    }
  });
  for (const [negation, rank] of Object.entries(NEGATIONS)) ranks.set(`${negation} ${positive}`, rank);
  return ranks.set(`not ${positive} at all`, NEGATIONS["not at all"]);
}

export const BUILT_IN_SCALES: readonly Ranks[] = [
  ...POLES.map(([negative, positive]) => ranksBetween(negative, positive)),
  new Map(FREQUENCIES.flatMap((all, rank) => all.map((words) => [words, rank + 1]))),
];

/** Normalises an answer for comparison: converts it to lower case, and removes punctuation and extra spaces. */
export function normaliseAnswer(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  return plain.replace(/[\s\p{P}]+/gu, " ").trim() || text.trim();
}
