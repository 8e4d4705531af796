// Thai, Chinese and Japanese have no spaces, and each browser's Intl.Segmenter splits them into words
// differently. A query must be split as the site's text was, so a browser that disagrees with the exporter
// splits by a dictionary of the site's own words instead.
import { splitNatively, type WordSplitter } from "../text/unspaced.js";
import type { Base } from "./format.js";

/** Returns true if this browser splits the sample texts into the same words as the exporter did. */
export function splitsAsExporter(samples: Base["splitSamples"]): boolean {
  return samples.every((words) => splitNatively(words.join("")).join() === words.join());
}

/**
 * The cost of a character that no dictionary word covers, when splitting text into words. A dictionary word
 * costs about 1.
 */
const UNKNOWN_COST = 3;
/**
 * The scale of a small extra cost for rare words. Between two ways to split a text into equally few words, it
 * favours the one with commoner words.
 */
const RARITY_COST = 0.01;

/**
 * Returns a splitter that uses maximal matching: dynamic programming finds the split with the fewest
 * dictionary words. The browser's own segmenter splits any text that the dictionary does not cover.
 */
export function dictionarySplitter(counts: ReadonlyMap<string, number>): WordSplitter {
  const longest = [...counts.keys()].reduce((max, { length }) => Math.max(max, length), 0);
  return (run) => {
    // `costs[i]` is the cost of the best split of the text from offset i on. `ends[i]` is the end of that
    // split's first word, or 0 if the split skips character i as unknown.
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
