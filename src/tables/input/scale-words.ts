// The usual answers of English surveys, and their order.

/** The two ends of each scale that has a middle. */
const POLES = [
  ["disagree", "agree"],
  ["dissatisfied", "satisfied"],
  ["unlikely", "likely"],
  ["unimportant", "important"],
  ["inaccurate", "accurate"],
];
/** How far each word moves an answer from the middle. */
const DEGREES = [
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
export const NO_ANSWER =
  /^(i )?(dont know|do not know|not applicable|does not apply|prefer not to (say|answer)|no answer|no opinion|not sure|unsure)$/;

/** The rank of each answer on one kind of scale. 0 is the middle, if it has one. */
export type Ranks = ReadonlyMap<string, number>;

/** The low end of a scale that has only one pole. These ranks are no whole numbers, and have no opposites. */
const DENIALS = { "not at all": -9.5, not: -1.5, "not very": -0.5, "not so": -0.5, "not too": -0.5 };

function ranksBetween(no: string, yes: string): Ranks {
  const middle = [
    ...MIDDLE,
    ...["nor", "or"].flatMap((or) => [`neither ${yes} ${or} ${no}`, `neither ${no} ${or} ${yes}`]),
  ];
  const ranks = new Map(middle.map((words) => [words, 0]));
  DEGREES.forEach((degrees, far) => {
    for (const degree of degrees) {
      for (const [pole, rank] of [
        [no, -far - 1],
        [yes, far + 1],
      ] as const)
        ranks.set(`${degree} ${pole}`.trim(), rank).set(`${pole} ${degree}`.trim(), rank);
    }
  });
  for (const [denial, rank] of Object.entries(DENIALS)) ranks.set(`${denial} ${yes}`, rank);
  return ranks.set(`not ${yes} at all`, DENIALS["not at all"]);
}

export const USUAL_SCALES: readonly Ranks[] = [
  ...POLES.map(([no, yes]) => ranksBetween(no, yes)),
  new Map(FREQUENCIES.flatMap((all, rank) => all.map((words) => [words, rank + 1]))),
];

/** Text without its letter case, punctuation and spare spaces. */
export function plainWords(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  return plain.replace(/[\s\p{P}]+/gu, " ").trim() || text.trim();
}
