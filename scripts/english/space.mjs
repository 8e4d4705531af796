// Latent semantic analysis of WordNet: a row for each synset and a column for each stem, factored by Latent's own solver.
// docs/how-it-works.md describes the method.
import { truncatedSvd } from "../../dist/index.js";
import { encodeWordVectors, MAX_RARITY } from "../../dist/thesaurus/word-vectors.js";
import { linksAmong } from "./links.mjs";
import { isOneWord } from "./wordnet.mjs";

const DIMENSIONS = 192;
/** The most vectors: as many as fit into 6 MB beside the list of words. */
const MOST_VECTORS = 34_000;
/** Hypernyms, derivations, similar adjectives, pertainyms, attributes, verb groups, causes and topic domains count in full. */
const CLOSE_LINKS = new Set(["@", "@i", "+", "&", "\\", "=", "$", ">", ";c"]);
/** Hyponyms, parts and members count for less, the more of them a synset has. */
const NARROWER_LINKS = new Set(["~", "~i", "%p", "%m", "%s"]);
/** A stem whose idf is below this, such as that of "the", has no weight. */
const LEAST_IDF = 2;
/** A word whose meaning has a lower cosine with that of its stem gets a vector of its own, as appendicitis does beside append. */
const SAME_MEANING = 0.45;
/** The words of a name such as "Old World" link nothing: a python is not old. */
const LONG_NAME = /\b[A-Z][a-z]+(?: [A-Z][a-z]+)+/g;

const add = (counts, key, count) => counts.set(key, (counts.get(key) ?? 0) + count);
const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);

function unit(vector) {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

function sumOf(weighted) {
  const sum = new Float32Array(DIMENSIONS);
  for (const [vector, weight] of weighted) for (let j = 0; j < DIMENSIONS; j++) sum[j] += weight * vector[j];
  return sum;
}

/** The counts of each synset's own stems, and the same with those of the synsets that it is linked to. */
function countSynsets(synsets, stemsOf) {
  const commonest = new Map();
  for (const { word, frequency } of synsets.flatMap(({ lemmas }) => lemmas))
    commonest.set(word, Math.max(frequency, commonest.get(word) ?? 0));
  const countsOf = (synset, weights) => {
    const counts = new Map();
    for (const { word, frequency } of synset.lemmas) {
      const stems = stemsOf(word);
      const weight =
        (stems.length === 1 ? weights.lemma : weights.text / stems.length) *
        Math.sqrt(frequency / commonest.get(word));
      for (const stem of stems) add(counts, stem, weight);
    }
    for (const stem of stemsOf(synset.definition)) add(counts, stem, weights.text);
    for (const stem of weights.example ? stemsOf(synset.examples) : []) add(counts, stem, weights.example);
    return counts;
  };
  const own = synsets.map((synset) => countsOf(synset, { lemma: 2, text: 1, example: 0.5 }));
  const asNeighbour = new Map(synsets.map((synset) => [synset, countsOf(synset, { lemma: 1, text: 0.5 })]));
  const linked = synsets.map(({ pointers }, i) => {
    const counts = new Map(own[i]);
    const [close, narrower] = [CLOSE_LINKS, NARROWER_LINKS].map(
      (symbols) => new Set(pointers.filter(({ symbol }) => symbols.has(symbol)).map(({ target }) => target)),
    );
    for (const [targets, weight] of [
      [close, 0.5],
      [narrower, 0.25 / Math.sqrt(narrower.size)],
    ])
      for (const target of targets)
        for (const [stem, count] of asNeighbour.get(target)) add(counts, stem, weight * count);
    return counts;
  });
  return { own, linked };
}

function documentFrequencies(rows) {
  const frequencies = new Map();
  for (const counts of rows) for (const stem of counts.keys()) add(frequencies, stem, 1);
  return frequencies;
}

/** A cell is ln(1 + count) × (idf − LEAST_IDF), and a row has length 1. */
function weighted(rows) {
  const frequencies = documentFrequencies(rows);
  const columnOf = new Map([...frequencies.keys()].map((stem, column) => [stem, column]));
  const [rowStarts, columnIndices, values] = [[0], [], []];
  for (const counts of rows) {
    const cells = [...counts]
      .map(([stem, count]) => [
        stem,
        Math.log1p(count) * (Math.log(rows.length / frequencies.get(stem)) - LEAST_IDF),
      ])
      .filter(([, value]) => value > 0);
    const length = Math.hypot(...cells.map(([, value]) => value));
    for (const [stem, value] of cells) {
      columnIndices.push(columnOf.get(stem));
      values.push(value / length);
    }
    rowStarts.push(values.length);
  }
  const matrix = {
    rows: rows.length,
    columns: columnOf.size,
    rowStarts: Uint32Array.from(rowStarts),
    columnIndices: Uint32Array.from(columnIndices),
    values: Float32Array.from(values),
  };
  return { matrix, columnOf };
}

/** Whether a sense is a proper name or a number, which no other word stands for. */
function isNameSense({ lemma, synset }) {
  return lemma.isCapitalised || synset.lemmas.some(({ word }) => /^\d+(?:st|nd|rd|th)?$/.test(word));
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

const frequencyOf = (senses) => senses.reduce((sum, { lemma }) => sum + lemma.frequency, 0);

/**
 * One round of retrofitting (Faruqui et al. 2015): each vector moves toward those of its synonyms, as far as the sense that
 * they share is usual for both. A physician is then nearer to a doctor than to a vet.
 */
function retrofit(entries) {
  const uses = entries.flatMap((entry) =>
    entry.senses.map(({ synset, lemma }) => ({
      entry,
      synset,
      vector: entry.vector,
      share: lemma.frequency / frequencyOf(entry.senses),
    })),
  );
  const usesOfSynset = groupBy(uses, ({ synset }) => synset);
  for (const [entry, own] of groupBy(uses, (use) => use.entry)) {
    const pulls = own.flatMap(({ synset, share }) => {
      const synonyms = usesOfSynset.get(synset).filter((other) => other.entry !== entry);
      return synonyms.map((other) => [other.vector, share * Math.sqrt(other.share / synonyms.length)]);
    });
    entry.vector = unit(sumOf([[entry.vector, 1], ...pulls]));
  }
}

/** The table of word vectors, as bytes. `words` are all English words, with their inflections. */
export async function englishVectors(synsets, analyser, words) {
  const known = new Map();
  const stemsOf = (text) => analyser.tokens(text, known).map(({ term }) => term);
  const { own, linked } = countSynsets(synsets, stemsOf);
  const { matrix, columnOf } = weighted(linked);
  const { u, v, singularValues } = await truncatedSvd(matrix, { dimensions: DIMENSIONS });
  const rowOf = ({ values }, i) => values.subarray(i * DIMENSIONS, (i + 1) * DIMENSIONS);
  const meaningOf = (senses) =>
    unit(
      sumOf(senses.map(({ row, lemma }) => [rowOf(u, row), lemma.frequency])).map(
        (value, j) => value * singularValues[j],
      ),
    );

  const senses = synsets.flatMap((synset, row) =>
    synset.lemmas.filter(isOneWord).map((lemma) => ({ synset, row, lemma })),
  );
  const sensesOfStem = groupBy(senses, ({ lemma }) => analyser.term(lemma.word));
  const formsOfStem = groupBy(words, (word) => analyser.term(word));
  const entryOf = (keys, vector, ownSenses, holders) => ({
    keys,
    vector: unit(vector),
    senses: ownSenses,
    rarity: Math.min(MAX_RARITY, Math.log(synsets.length / (holders + frequencyOf(ownSenses) + 1))),
    isName: ownSenses.length === 0 || 2 * frequencyOf(ownSenses.filter(isNameSense)) > frequencyOf(ownSenses),
  });
  const commonestStems = [...documentFrequencies(own)]
    .filter(([stem]) => /^[a-z]{2,}$/.test(stem))
    .map(([stem, holders]) => ({ stem, holders, uses: holders + frequencyOf(sensesOfStem.get(stem) ?? []) }))
    .sort((a, b) => b.uses - a.uses || (a.stem < b.stem ? -1 : 1));
  const entries = [];
  for (const { stem, holders } of commonestStems) {
    if (entries.length >= MOST_VECTORS) break;
    const all = sensesOfStem.get(stem) ?? [];
    const [main = [], ...others] = [
      ...groupBy(all, ({ lemma }) => analyser.uninflected(lemma.word)).values(),
    ].sort((a, b) => frequencyOf(b) - frequencyOf(a));
    const mainMeaning = meaningOf(main);
    const strangers = others.filter((word) => dot(meaningOf(word), mainMeaning) < SAME_MEANING);
    const kin = all.filter((sense) => !strangers.some((word) => word.includes(sense)));
    entries.push(
      entryOf(
        [stem],
        sumOf([
          [unit(rowOf(v, columnOf.get(stem))), 1],
          [meaningOf(kin), 1],
        ]),
        kin,
        holders,
      ),
    );
    for (const word of strangers) {
      const uninflected = analyser.uninflected(word[0].lemma.word);
      const forms = formsOfStem.get(stem).filter((form) => analyser.uninflected(form) === uninflected);
      entries.push(
        entryOf(
          forms.map((form) => `=${form}`),
          meaningOf(word),
          word,
          (holders * frequencyOf(word)) / frequencyOf(all),
        ),
      );
    }
  }
  retrofit(entries);
  const withoutNames = countSynsets(synsets, (text) => stemsOf(text.replace(LONG_NAME, "")));
  const links = linksAmong(entries, {
    linked: withoutNames.linked,
    similarity: (a, b) => dot(a.vector, b.vector),
  });
  return encodeWordVectors(entries.map((entry, place) => ({ ...entry, links: links[place] })));
}
