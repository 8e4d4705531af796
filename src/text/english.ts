// Supplements the Porter stemmer with English irregular forms, and with the differences between British and
// American spelling.

/**
 * Comma-separated entries, each a base form followed by its irregular forms. A form that is also a different
 * word, such as "leaves", "left" or "saw", is not listed.
 */
const IRREGULAR = `
  child children, grandchild grandchildren, man men, woman women, gentleman gentlemen, person people, foot feet, tooth teeth, goose geese,
  mouse mice, louse lice, ox oxen, calf calves, half halves, knife knives, loaf loaves, scarf scarves, shelf shelves,
  thief thieves, wife wives, wolf wolves, elf elves, hoof hooves, analysis analyses, crisis crises, diagnosis diagnoses,
  hypothesis hypotheses, metastasis metastases, oasis oases, parenthesis parentheses, prognosis prognoses, synopsis synopses,
  thesis theses, appendix appendices, cortex cortices, index indices, matrix matrices, vertex vertices, vortex vortices,
  automaton automata, criterion criteria, ganglion ganglia, mitochondrion mitochondria, phenomenon phenomena,
  bacterium bacteria, curriculum curricula, maximum maxima, memorandum memoranda, millennium millennia, minimum minima,
  ovum ova, spectrum spectra, stratum strata, symposium symposia, alumnus alumni, bacillus bacilli, cactus cacti, focus foci,
  fungus fungi, locus loci, nucleus nuclei, radius radii, stimulus stimuli, syllabus syllabi, corpus corpora, genus genera,
  quiz quizzes, bus buses, virus viruses, status statuses, gas gases,
  begin began begun, blow blew blown, break broke broken, bring brought, build built, buy bought, catch caught,
  choose chose chosen, draw drew drawn, drink drank, drive drove driven, eat ate eaten, fall fallen, feed fed, feel felt,
  fight fought, flee fled, fly flew flown, forget forgot forgotten, freeze froze frozen, grow grew grown, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lend lent, lose lost, mean meant, meet met, pay paid,
  ride rode ridden, rise risen, run ran, seek sought, sell sold, send sent, shake shook shaken, show shown, sing sang sung,
  sink sank sunk, sit sat, sleep slept, speak spoken, spend spent, stand stood, steal stole stolen, strike struck,
  swim swam swum, teach taught, tell told, throw threw thrown, understand understood, wake woke woken, wear wore worn,
  win won, withdraw withdrew withdrawn, write wrote written`;

const BASE_FORMS = new Map(
  IRREGULAR.split(",").flatMap((entry) => {
    const [base, ...forms] = entry.trim().split(" ");
    return forms.map((form) => [form, base] as const);
  }),
);

/** Returns the base form of an irregular English word ("mouse" for "mice"). Other words are unchanged. */
export function regularForm(word: string): string {
  return BASE_FORMS.get(word) ?? word;
}

const SPELLING_DIFFERENCES: readonly (readonly [RegExp, string])[] = [
  [/ou(?=r|l[dt])/g, "o"],
  [/([iy])s(?=$|at|er|abl)/g, "$1z"],
  [/^aeroplan/, "airplan"],
  [/[ao]e/g, "e"],
  [/er$/, "r"],
  [/ll/g, "l"],
  [/enc$/, "ens"],
  [/ogu$/, "og"],
  [/amm$/, "am"],
  [/^grey/, "gray"],
  [/ulph/, "ulf"],
  [/^scep/, "skep"],
  [/inium/, "inum"],
  [/dgement/, "dgment"],
  [/^jeweler/, "jewelr"],
  [/^tyr$/, "tir"],
  [/^pyj/, "paj"],
  [/^plough/, "plow"],
  [/^moust/, "must"],
  [/^yogh/, "yog"],
  [/^cosi$/, "cozi"],
];

/**
 * Returns a key that the British and American spellings of a word share, such as "tumour" and "tumor". The
 * word's inflectional ending must already be removed. Unrelated words can collide ("tour" and "tor"), so
 * compare only words that are known to have the same meaning or stem.
 */
export function spellingSkeleton(uninflected: string): string {
  return SPELLING_DIFFERENCES.reduce(
    (word, [british, american]) => word.replace(british, american),
    uninflected,
  );
}
