import { checkOptions, oneOf, optionNames, wholeNumber } from "../options.js";
import { carrierFinder } from "./carriers.js";
import { filterOf } from "./filter.js";
import { describeHit, type Hit } from "./hits.js";
import { demandsOf, holdersOfRareName } from "./literal.js";
import { DEFAULT_LIMIT, DEFAULT_MODE, type Mode, MODES } from "./options.js";
import { analyseQuery, type QueryTerms, suggest, type Suggestion } from "./query-terms.js";
import { rank, type Ranking } from "./ranking/modes.js";
import type { Scored } from "./ranking/select.js";
import type { Snapshot } from "./snapshot.js";
import { parseQuery } from "./syntax.js";

export interface RankOptions {
  /** Default 10. */
  readonly limit?: number;
  /** Default "hybrid". */
  readonly mode?: Mode;
  /** Conditions on metadata, such as "year>=1990". All must hold. */
  readonly where?: string | readonly string[];
}

export interface SearchOptions extends RankOptions {
  /** Adds an explanation to each hit. */
  readonly explain?: boolean;
  /** Takes quotes and minus signs as plain text. */
  readonly plain?: boolean;
}

const RANK_OPTIONS = optionNames("limit", "mode", "where");
const SEARCH_OPTIONS = { ...RANK_OPTIONS, ...optionNames("explain", "plain") };

export interface SearchResult {
  readonly hits: Hit[];
  /** The words that had no say: those that the index lacks and, in semantic mode, those outside the model. */
  readonly unknownTerms: string[];
  readonly suggestions: Suggestion[];
}

export interface Ranked {
  readonly id: string;
  readonly score: number;
}

/** The best passage of each of the best documents. */
function bestRows(
  snapshot: Snapshot,
  query: string,
  options: SearchOptions,
): { rows: Scored[]; terms: QueryTerms; ranking?: Ranking } {
  const { reader, scanner } = snapshot;
  const limit = wholeNumber("limit", options.limit ?? DEFAULT_LIMIT);
  const asked = oneOf("mode", options.mode ?? DEFAULT_MODE, MODES);
  const passes = filterOf(snapshot, options.where);
  const parsed =
    options.plain || typeof query !== "string"
      ? { text: query, phrases: [], exclusions: [] }
      : parseQuery(query);
  const terms = analyseQuery(snapshot, parsed.text);
  if (terms.counts.size === 0) return { rows: [], terms };

  const { owners } = reader;
  const demands = demandsOf(snapshot, parsed);
  const mode = asked === "hybrid" && terms.onlyStopWords ? "keyword" : asked;
  const pinned = mode === "hybrid" ? holdersOfRareName(snapshot, parsed.text, terms) : [];
  const allows =
    (passes ?? demands) &&
    ((row: number): boolean => (passes?.(owners[row]) ?? true) && (demands?.mayHold(owners[row]) ?? true));
  const ranking = rank(reader, scanner, { counts: terms.counts, mode, pinned, allows, expected: limit });
  const rows: Scored[] = [];
  const seen = new Set<number>();
  for (const row of ranking.rows) {
    const key = owners[row.index];
    if (seen.has(key)) continue;
    seen.add(key);
    if ((demands?.holds(key) ?? true) && rows.push(row) === limit) break;
  }
  return { rows, terms, ranking };
}

export function search(snapshot: Snapshot, query: string, options: SearchOptions): SearchResult {
  const { rows, terms, ranking } = bestRows(snapshot, query, checkOptions(options, SEARCH_OPTIONS));
  const reasons = ranking && {
    ...ranking,
    terms: new Set(terms.counts.keys()),
    carriers: carrierFinder(snapshot.reader, ranking.probe),
    explain: options.explain === true,
  };
  return {
    hits: rows.map((row) => describeHit(snapshot, row, reasons)),
    unknownTerms: options.mode === "semantic" ? [...terms.unknown, ...terms.unplaced] : terms.unknown,
    suggestions: suggest(snapshot, terms.unknown, rows.length === 0),
  };
}

/** Ids and scores only, for a query that is plain text. */
export function rankIds(snapshot: Snapshot, query: string, options: RankOptions): Ranked[] {
  const { rows } = bestRows(snapshot, query, { ...checkOptions(options, RANK_OPTIONS), plain: true });
  return rows.map(({ index, score }) => ({
    id: snapshot.reader.head(snapshot.reader.owners[index]).id,
    score,
  }));
}
