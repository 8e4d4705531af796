import type { EmptyFilter } from "../corpus/conditions.js";
import { emptyFilters, filterOf } from "../corpus/filter.js";
import { describeHit, type Hit } from "../corpus/hits/hits.js";
import { type Facets, PAGE_OPTIONS, type PageOptions } from "../corpus/pages.js";
import { QueryVector } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Estimates, Ranked } from "../corpus/top-k.js";
import type { Suggestion } from "../corpus/words/spelling.js";
import { checkQuery, type Unplaced } from "../corpus/words/stems.js";
import { type Metadata, rowsOfSameDocument } from "../model/reader.js";
import { checkOptions, oneOf, optionNames, wholeNumber } from "../options.js";
import { termContributionFinder } from "./contributions.js";
import { constraintsOf } from "./constraints.js";
import {
  rowsWithTypedWord,
  rowsWithRareName,
  rowsWithTitleOrAlias,
  type Sections,
  sectionsWithHeading,
} from "./pinned.js";
import type { Search } from "./hit-list.js";
import { DEFAULT_MODE, type Mode, MODES } from "./options.js";
import { type CountOptions, selectPage, type RelevanceOptions } from "./page.js";
import { phraseForm } from "./phrases.js";
import { type Correction, Query } from "./query/query.js";
import { type ParsedQuery, parseQuery, plainQuery } from "./query/syntax.js";
import { usageIn } from "./query/usage.js";
import { rank } from "./ranking/modes.js";
import { RelevanceScorer, type Relevance } from "./relevance.js";

/** The options that `search` and `rank` share. */
interface QueryOptions<Fields>
  extends Pick<PageOptions<Fields>, "limit" | "offset" | "where">, RelevanceOptions {
  /**
   * The ranking method: "hybrid" blends BM25 with latent similarity, "semantic" is the cosine in the latent
   * space, and "keyword" is BM25. The default is "hybrid".
   */
  readonly mode?: Mode;
  /**
   * If true, the last word of the query is also matched as a prefix, unless a space follows it. Use this to
   * search as the user types. The default is false.
   */
  readonly typing?: boolean;
  /** If true, spelling correction is turned off, but words are still stemmed. The default is false. */
  readonly exact?: boolean;
}

/** The options of `rank`, which returns only ids and scores. */
export interface RankOptions<Fields = Metadata> extends QueryOptions<Fields> {
  /** A function that is called for each word of the query that is corrected or completed. */
  readonly onCorrection?: (correction: Correction) => void;
}

/** The options of `search`, which returns hits with snippets, a count and facets. */
export interface SearchOptions<Fields = Metadata>
  extends QueryOptions<Fields>, PageOptions<Fields>, CountOptions {
  /** The maximum number of hits (passages) from one document. The default is 1. */
  readonly passages?: number;
  /** If true, each hit has an `explanation` of its score. The default is false. */
  readonly explain?: boolean;
  /**
   * If true, quotes, minus signs, stars and all other query operators are treated as plain text. The default
   * is false.
   */
  readonly plain?: boolean;
}

const QUERY_OPTIONS = optionNames(
  "limit",
  "offset",
  "mode",
  "where",
  "typing",
  "exact",
  "minRelevance",
  "strong",
);
const RANK_OPTIONS = { ...QUERY_OPTIONS, ...optionNames("onCorrection") };
const SEARCH_OPTIONS = {
  ...QUERY_OPTIONS,
  ...PAGE_OPTIONS,
  ...optionNames("passages", "explain", "plain", "count"),
};

/** A hit of a search: a passage with its snippet, location and score, and its relevance to the query. */
export type SearchHit<Fields = Metadata> = Hit<Fields> & Relevance;

/**
 * The result of `search`. `unknownTerms` includes the words that were corrected. `rareTerms` is filled only
 * in semantic mode, since the other modes find such words by keyword.
 */
export interface SearchResult<Fields = Metadata> extends Unplaced {
  /** The hits on the requested page, best first unless `sort` is given. */
  readonly hits: SearchHit<Fields>[];
  /**
   * The number of strong hits (those that are not `weak`) that reach `minRelevance`, on all pages together.
   * It is NaN if `count: false` turned counting off.
   */
  readonly total: number;
  /** The value counts of each field in the `facets` option, over the documents with a hit that is not `weak`. */
  readonly facets: Facets;
  /** The words of the query that were corrected or completed, each with the word searched for in its place. */
  readonly corrections: Correction[];
  /** The words and phrases that the query excluded with a minus or NOT. No hit's document contains them. */
  readonly excluded: string[];
  /** The conditions on metadata that the query's `field:value` operators stand for, in the syntax of `where`. */
  readonly conditions: string[];
  /** Words of the corpus that are spelt like the query's unknown words, for a "Did you mean" prompt. */
  readonly suggestions: Suggestion[];
  /**
   * If the filter is the reason why there are no hits, a report on the conditions responsible. It is always
   * empty if `where` includes a filter object, so that it cannot reveal documents outside that filter.
   */
  readonly emptyFilters: EmptyFilter[];
}

/**
 * The steps of a search that can be turned off. Each reads a passage's term counts, and then the postings or
 * the vectors of many terms, which is slow over a network.
 */
export interface Steps {
  /** True if query expansion adds the highest-weighted terms of the top passages of a first ranking. */
  readonly expandsQuery: boolean;
  /**
   * True if a hit that contains no query word highlights the words that contribute most to its latent
   * similarity.
   */
  readonly findsContributions: boolean;
}

const ALL_STEPS: Steps = { expandsQuery: true, findsContributions: true };

interface PreparedSearch {
  readonly query: Query;
  readonly parsed: ParsedQuery;
  readonly search: Search;
  readonly sections?: Sections;
}

/**
 * Returns a constant ranking and relevance for a query that has only `field:value` conditions. Such a query
 * lists the documents that meet them, each with a score and a relevance of 1.
 */
function unrankedListing({ reader }: Snapshot, rows: readonly number[]): Pick<Search, "ranking" | "judge"> {
  const vector = new Float32Array(reader.dimensions);
  const estimates = (): Estimates => ({ rough: new Float32Array(), error: 0, exact: () => 0 });
  const top = rows.map((index) => ({ index, score: 1 }));
  return {
    ranking: {
      top,
      estimates,
      floor: 0,
      vector,
      queryVector: new QueryVector(vector),
      keyword: () => 0,
      passageToShow: (row) => row,
    },
    judge: () => ({
      of: () => ({ relevance: 1, weak: false }),
      rowsReaching: () => new Set(rows.flatMap((row) => rowsOfSameDocument(reader, row))),
    }),
  };
}

/** Parses a query and sets up its ranking, from which pages of hits can then be drawn. */
function prepareSearch(
  snapshot: Snapshot,
  typed: string,
  options: SearchOptions,
  { expandsQuery }: Steps,
): PreparedSearch {
  const { reader } = snapshot;
  const { owners } = reader;
  const passages = wholeNumber("passages", options.passages ?? 1);
  const requestedMode = oneOf("mode", options.mode ?? DEFAULT_MODE, MODES);
  const parsed = options.plain
    ? plainQuery(checkQuery(typed))
    : parseQuery(checkQuery(typed), usageIn(snapshot, options.where ?? []));
  const { text, alternatives } = parsed;
  const passes = filterOf(snapshot, [options.where ?? [], parsed.conditions].flat());
  const phrases = parsed.required
    .flat()
    .flatMap((operand) => (operand.isQuoted ? ` ${phraseForm(operand.text)} ` : []));
  const isQuoted = (word: string): boolean =>
    phrases.some((phrase) => phrase.includes(` ${phraseForm(word)} `));
  const query = new Query(reader, text, {
    typing: options.typing === true,
    stars: !options.plain,
    corrects: !options.exact,
    byMeaning: requestedMode === "hybrid",
    isQuoted,
  });
  const constraints = constraintsOf(reader, parsed);
  const allows =
    (passes ?? constraints) &&
    ((row: number): boolean =>
      (passes?.(owners[row]) ?? true) && (constraints?.mayMatch(owners[row]) ?? true));
  if (query.clauses.length === 0) {
    const listed =
      parsed.conditions.length > 0 && text.trim() === "" ? snapshot.wholeDocuments.firstRows : [];
    return {
      query,
      parsed,
      search: { reader, allows, constraints, passages, ...unrankedListing(snapshot, listed) },
    };
  }

  const mode = requestedMode === "hybrid" && query.onlyStopWords ? "keyword" : requestedMode;
  let sections: Sections | undefined;
  const pinned = (titleMatches: ReadonlyMap<number, number>, scores: Float32Array): number[][] => {
    if (mode !== "semantic") sections = sectionsWithHeading(reader, query, scores);
    return [
      ...(sections ? [...rowsWithTitleOrAlias(reader, text, query, titleMatches), [...sections.keys()]] : []),
      requestedMode === "hybrid" ? rowsWithRareName(reader, text, query) : [],
      rowsWithTypedWord(reader, query),
    ];
  };
  const ranking = rank(reader, snapshot.scanner, { query, mode, pinned, expandsQuery });
  let cachedJudge: RelevanceScorer | undefined;
  const judge = (only?: readonly number[]): RelevanceScorer =>
    (cachedJudge ??= new RelevanceScorer(
      reader,
      snapshot.scanner,
      { query, mode, vector: ranking.vector, alternatives },
      only,
    ));
  return {
    query,
    parsed,
    sections,
    search: { reader, ranking, judge, allows, constraints, passages },
  };
}

/**
 * Runs a query, and returns one page of hits with their snippets, the counts, and how the query was
 * interpreted.
 */
export function search(
  snapshot: Snapshot,
  text: string,
  options: SearchOptions,
  steps: Steps = ALL_STEPS,
): SearchResult {
  const { reader } = snapshot;
  const {
    query,
    parsed,
    sections,
    search: found,
  } = prepareSearch(snapshot, text, checkOptions(options, SEARCH_OPTIONS), steps);
  const { ranking } = found;
  const { rows, total, facets, hasHits } = selectPage(snapshot, found, options);
  // Unless counting or filtering by relevance has already built the relevance scorer for all passages, it is
  // built here for only the passages on this page.
  const judge = found.judge(rows.map(({ index }) => index));
  const reasons =
    query.clauses.length === 0
      ? undefined
      : {
          ...ranking,
          clauses: query.clauses,
          contributions: steps.findsContributions
            ? termContributionFinder(reader, ranking.queryVector)
            : () => [],
          explain: options.explain === true,
        };
  const hasAnyHit = (): boolean => {
    const unfiltered = prepareSearch(
      snapshot,
      parsed.conditions.length > 0 ? parsed.text : text,
      { ...options, where: [] },
      steps,
    );
    return selectPage(snapshot, unfiltered.search, { ...options, limit: 1, offset: 0 }).hasHits;
  };
  return {
    hits: rows.map((row) => ({
      ...describeHit(reader, { section: sections?.get(row.index), ...row }, reasons),
      ...judge.of(row.index),
    })),
    total,
    facets,
    corrections: query.corrections,
    excluded: [...parsed.exclusions],
    conditions: [...parsed.conditions],
    unknownTerms: [...query.unknown],
    rareTerms: options.mode === "semantic" ? [...query.rare] : [],
    suggestions: query.speller.suggest(query.unknown),
    emptyFilters: hasHits
      ? []
      : emptyFilters(snapshot, [options.where ?? [], parsed.conditions].flat(), hasAnyHit),
  };
}

/** Runs a query as plain text, without operators, and returns only the ids and scores of one page of hits. */
export function rankIds(snapshot: Snapshot, text: string, options: RankOptions): Ranked[] {
  const { onCorrection, ...others } = checkOptions(options, RANK_OPTIONS);
  const { query, search: found } = prepareSearch(snapshot, text, { ...others, plain: true }, ALL_STEPS);
  const { rows } = selectPage(snapshot, found, { ...others, count: false });
  for (const correction of query.corrections) onCorrection?.(correction);
  return rows.map(({ index, score }) => ({
    id: snapshot.reader.head(snapshot.reader.owners[index]).id,
    score,
  }));
}
