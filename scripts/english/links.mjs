// Vectors alone put a cat beside a goat, and sadness beside joy. So a word may stand for another only if WordNet also links
// the two: one is a synonym of the other, a wider or a narrower word, derived from it, or part of its definition.
// Antonyms never stand for each other, and of two antonyms only the nearer stands for a third word: warm, and not cool, for hot.

const MOST_LINKS = 32;
/** The least cosine of two words that a pointer joins, and of two that only a definition joins. */
const LEAST_SIMILARITY = { pointed: 0.25, defined: 0.4 };
/** A sense counts if it is at least this frequent, beside the word's commonest. */
const LEAST_FREQUENCY = 0.1;
/** A stem must have this count in the row of a sense. That leaves out the words of examples and of distant definitions. */
const LEAST_COUNT = 0.25;

/** For each entry, the places of those that may stand for it. `linked` has each synset's counts of stems. */
export function linksAmong(entries, { linked, similarity }) {
  const placeOfStem = new Map(entries.map(({ keys }, place) => [keys[0], place]));
  const placeOfLemma = new Map(
    entries.flatMap(({ senses }, place) => senses.map(({ lemma }) => [lemma, place])),
  );
  const placesIn = (synset) => synset.lemmas.map((lemma) => placeOfLemma.get(lemma));
  const links = entries.map(() => new Map());
  const antonyms = entries.map(() => new Set());
  entries.forEach(({ senses }, place) => {
    const commonest = Math.max(...senses.map(({ lemma }) => lemma.frequency));
    for (const { synset, row, lemma } of senses) {
      for (const { symbol, target } of synset.pointers)
        if (symbol === "!") for (const other of placesIn(target)) antonyms[place].add(other);
      if (lemma.frequency < LEAST_FREQUENCY * commonest || lemma.isCapitalised) continue;
      const named = [...linked[row]]
        .filter(([, count]) => count >= LEAST_COUNT)
        .map(([stem]) => placeOfStem.get(stem));
      const pointed = new Set([synset, ...synset.pointers.map(({ target }) => target)].flatMap(placesIn));
      for (const other of [...placesIn(synset), ...named]) {
        if (other === undefined || other === place || entries[other].isName || entries[place].isName)
          continue;
        const least = pointed.has(other) ? LEAST_SIMILARITY.pointed : LEAST_SIMILARITY.defined;
        const lowest = Math.min(least, links[place].get(other) ?? 1);
        links[place].set(other, lowest);
        links[other].set(place, lowest);
      }
    }
  });
  const areOpposite = (a, b) => antonyms[a].has(b) || antonyms[b].has(a);
  // Of many narrower words, the commoner are the likelier to be in a corpus.
  const worth = ({ other, cosine }) => cosine - 0.1 * entries[other].rarity;
  return links.map((others, place) =>
    [...others.keys()]
      .filter((other) => !areOpposite(place, other))
      .map((other) => ({ other, cosine: similarity(entries[place], entries[other]) }))
      .filter(({ other, cosine }) => cosine >= others.get(other))
      .filter(
        (one, _, all) =>
          !all.some(({ other, cosine }) => cosine > one.cosine && areOpposite(one.other, other)),
      )
      .sort((a, b) => worth(b) - worth(a))
      .slice(0, MOST_LINKS)
      .map(({ other }) => other),
  );
}
