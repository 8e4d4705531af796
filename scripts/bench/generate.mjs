// A corpus of any size, with a Zipfian vocabulary and 2,000 subjects.
import { closeSync, openSync, writeSync } from "node:fs";
import { uniformStream } from "../../dist/linalg/matrix/random.js";

const VOCABULARY = 2_000_000;
const SUBJECTS = 2000;
const SUBJECT_WORDS = 3000;
const SYLLABLES = [..."bdfgkmprtvz"].flatMap((consonant) => [..."aou"].map((vowel) => consonant + vowel));

function wordOf(rank) {
  let word = "";
  for (let rest = rank + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
}

/** Half of a document's words follow Zipf's law over the whole vocabulary, and half that of its two subjects. */
export function generate(path, documents) {
  const random = uniformStream(1);
  const zipf = (size, shift) => Math.floor(shift * ((size / shift + 1) ** random() - 1));
  // Past rank 10,000 real vocabularies fall off faster, with the square of the rank.
  const general = () =>
    random() < 0.93
      ? zipf(10_000, 3)
      : Math.floor(1 / (1 / 10_000 - random() * (1 / 10_000 - 1 / VOCABULARY)));
  const subjects = Array.from({ length: SUBJECTS }, () =>
    Uint32Array.from({ length: SUBJECT_WORDS }, () => 300 + zipf(150_000, 2000)),
  );
  const words = Array.from({ length: VOCABULARY }, (_, rank) => wordOf(rank));
  const file = openSync(path, "w");
  for (let i = 0; i < documents; i++) {
    const own = [subjects[zipf(SUBJECTS, 30)], subjects[zipf(SUBJECTS, 30)]];
    const pick = () => (random() < 0.5 ? general() : own[Number(random() < 0.3)][zipf(SUBJECT_WORDS, 3)]);
    const text = Array.from({ length: 30 + Math.floor(175 * random()) }, () => words[pick()]).join(" ");
    writeSync(file, `${JSON.stringify({ id: `d${i}`, text })}\n`);
  }
  closeSync(file);
  return path;
}
