import { onTestFinished } from "vitest";
import { LatentIndex } from "../../src/index.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";

export const documentsOf = (texts: Record<string, string>) =>
  Object.entries(texts).map(([id, text]) => ({ id, text }));
export const jsonLines = (records: object[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const ids = ({ hits }) => hits.map(({ id }) => id);

/** The titles of Deerwester et al. (1990), reduced to their index terms. */
export const NINE = documentsOf({
  c1: "human interface computer",
  c2: "survey user computer system response time",
  c3: "eps user interface system",
  c4: "system human system eps",
  c5: "user response time",
  m1: "trees",
  m2: "graph trees",
  m3: "graph minors trees",
  m4: "graph minors survey",
});
export const PLAIN_COUNTS = { weighting: "count", language: "none" } as const;

export const SUBJECTS = {
  sea: "ship sailor harbour anchor voyage ocean captain mast tide island deck crew".split(" "),
  food: "bread oven flour butter recipe kitchen dough sugar baker yeast crust spoon".split(" "),
  sky: "planet orbit telescope comet galaxy rocket lunar nebula eclipse meteor crater solar".split(" "),
};
const FILLER = "the morning report and later 1999 x people with several notes 42".split(" ");

/** Documents that each draw on one subject, with the subject and a year as metadata. */
export function subjectDocuments(count: number, seed = 1) {
  const random = uniformStream(seed);
  const pick = (words: string[]) => words[Math.floor(random() * words.length)];
  return Array.from({ length: count }, (_, i) => {
    const subject = Object.keys(SUBJECTS)[i % 3];
    const words = Array.from({ length: 12 }, (_, j) => pick(j % 3 === 2 ? FILLER : SUBJECTS[subject]));
    return { id: `${subject}-${i}`, text: words.join(" "), metadata: { subject, year: 2000 + (i % 10) } };
  });
}

/** Documents whose words are drawn one by one from the same 500. */
export function randomWords(count: number) {
  const random = uniformStream(1);
  const word = () =>
    `w${[...String(Math.floor(500 * random()))].map((digit) => "bcdfghklmn"[digit]).join("")}`;
  return Array.from({ length: count }, (_, i) => ({
    id: `r${i}`,
    text: Array.from({ length: 40 }, word).join(" "),
  }));
}

/** For a test that spies on a call, or must see each of its steps as it happens. */
export const ON_THIS_THREAD = { background: false };

/** An index that is closed when the test ends. */
export async function openIndex(path = ":memory:", options = {}) {
  const index = await LatentIndex.open(path, options);
  onTestFinished(() => index.close());
  return index;
}

export async function indexOf(documents, options = {}, path = ":memory:", openOptions = {}) {
  const index = await openIndex(path, openOptions);
  await index.add(documents, options);
  return index;
}

export function codeOf(job: () => unknown) {
  try {
    job();
  } catch (error) {
    return error.code;
  }
  return "no error";
}
