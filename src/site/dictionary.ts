// Thai, Chinese and Japanese have no spaces, and each browser's Intl.Segmenter finds their words in its own way. A query must
// be split as the site's text was. So a browser that differs from the exporter uses a dictionary of the site's own words.
import { splitNatively, type WordSplitter } from "../text/unspaced.js";
import type { Base } from "./format.js";

export function splitsAsExporter(samples: Base["splitSamples"]): boolean {
  return samples.every((words) => splitNatively(words.join("")).join() === words.join());
}

/** The cost of a character that is in no word of the site, beside 1 for a word. */
const UNKNOWN_COST = 3;
/** Between splits with equally few words, the commoner words win. */
const RARITY_COST = 0.01;

/** Splits by maximal matching, which finds the fewest words. The browser's own segmenter splits what the dictionary lacks. */
export function dictionarySplitter(counts: ReadonlyMap<string, number>): WordSplitter {
  const longest = [...counts.keys()].reduce((most, { length }) => Math.max(most, length), 0);
  return (run) => {
    // For each place, the cheapest split of the rest, and the end of its first word; 0 if that character is unknown.
    const costs = new Float64Array(run.length + 1);
    const ends = new Uint32Array(run.length);
    for (let start = run.length - 1; start >= 0; start--) {
      costs[start] = costs[start + 1] + UNKNOWN_COST;
      for (let end = Math.min(run.length, start + longest); end > start; end--) {
        const count = counts.get(run.slice(start, end));
        const cost = count === undefined ? Infinity : costs[end] + 1 + RARITY_COST / Math.log2(1 + count);
        if (cost >= costs[start]) continue;
        costs[start] = cost;
        ends[start] = end;
      }
    }
    const words: string[] = [];
    for (let start = 0, end; start < run.length; start = end) {
      const isKnown = ends[start] > 0;
      end = ends[start];
      if (!isKnown) for (end = start + 1; ends[end] === 0;) end++;
      words.push(...(isKnown ? [run.slice(start, end)] : splitNatively(run.slice(start, end))));
    }
    return words;
  };
}
