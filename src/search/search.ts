import type { EmptyFilter } from "../corpus/conditions.js";
import { emptyFilters, filterOf } from "../corpus/filter.js";
import { describeHit, type Hit } from "../corpus/hits/hits.js";
import { type Facets, PAGE_OPTIONS, type PageOptions } from "../corpus/pages.js";
import { QueryVector } from "../corpus/scoring/query-vector.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Estimates, Ranked } from "../corpus/top-k.js";
import type { Suggestion } from "../corpus/words/spelling.js";
import { checkQuery, type Unplaced } from "../corpus/words/stems.js";
import { type Metadata, rowsAround } from "../model/reader.js";
import { checkOptions, oneOf, optionNames, wholeNumber } from "../options.js";
import { termContributionFinder } from "./contributions.js";
import { constraintsOf } from "./constraints.js";
import {
  rowsWithTypedWord,
  rowsWithRareName,
  rowsWithTitleOrAlias,
  type Sections,
  sectionsNamed,
} from "./pinned.js";
import type { Search } from "./hit-list.js";
import { DEFAULT_MODE, type Mode, MODES } from "./options.js";
import { type CountOptions, drawPage, type RelevanceOptions } from "./page.js";
import { phraseForm } from "./phrases.js";
import { type Correction, Query } from "./query/query.js";
import { type ParsedQuery, parseQuery, plainQuery } from "./query/syntax.js";
import { usageIn } from "./query/usage.js";
import { rank } from "./ranking/modes.js";
import { Judge, type Relevance } from "./relevance.js";

interface QueryOptions<Fields>
  extends Pick<PageOptions<Fields>, "limit" | "offset" | "where">, RelevanceOptions {
  /** Default "hybrid". */
  readonly mode?: Mode;
  /** Takes the last word as unfinished, unless a space follows it. */
  readonly typing?: boolean;
  /** Corrects no word. */
  readonly exact?: boolean;
}

export interface RankOptions<Fields = Metadata> extends QueryOptions<Fields> {
  /** Told of each word that is corrected or completed. */
  readonly onCorrection?: (correction: Correction) => void;
}

export interface SearchOptions<Fields = Metadata>
  extends QueryOptions<Fields>, PageOptions<Fields>, CountOptions {
  /** The most hits from one document. Default 1. */
  readonly passages?: number;
  /** Adds an explanation to each hit. */
  readonly explain?: boolean;
  /** Takes quotes, minus signs, stars and all other operators as plain text. */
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

export type SearchHit<Fields = Metadata> = Hit<Fields> & Relevance;

/** `unknownTerms` includes the words that were corrected. Only semantic mode has `rareTerms`: the others find them. */
export interface SearchResult<Fields = Metadata> extends Unplaced {
  readonly hits: SearchHit<Fields>[];
  /** The strong hits, on any page. The facets count their documents. */
  readonly total: number;
  readonly facets: Facets;
  readonly corrections: Correction[];
  /** The words and phrases that no hit holds, because they were typed with a minus. */
  readonly excluded: string[];
  /** The conditions that `field:value` in the query stands for. */
  readonly conditions: string[];
  readonly suggestions: Suggestion[];
  /** If the conditions are why there are no hits, what each of them lets through. */
  readonly emptyFilters: EmptyFilter[];
}

/** The steps that read a passage's counts, and then a list or a vector for each of many terms. Over a network, those are dear. */
export interface Steps {
  /** The best passages of a first pass lend the query their heaviest terms. */
  readonly expandsQuery: boolean;
  /** A hit that holds no word of the query marks the words that carried the meaning. */
  readonly findsContributions: boolean;
}

const ALL_STEPS: Steps = { expandsQuery: true, findsContributions: true };

interface Outcome {
  readonly query: Query;
  readonly parsed: ParsedQuery;
  readonly search: Search;
  readonly sections?: Sections;
}

/** A query of nothing but conditions lists the documents that meet them. All are fully relevant, and none is ranked above another. */
function listing({ reader }: Snapshot, rows: readonly number[]): Pick<Search, "ranking" | "judge"> {
  const vector = new Float32Array(reader.dimensions);
  const estimates = (): Estimates => ({ rough: new Float32Array(), error: 0, exact: () => 0 });
  const top = rows.map((index) => ({ index, score: 1 }));
  return {
    ranking: {
      top,
      estimates,
      floor: 0,
      vector,
      probe: new QueryVector(vector),
      keyword: () => 0,
      standIn: (row) => row,
    },
    judge: () => ({
      of: () => ({ relevance: 1, weak: false }),
      rowsReaching: () => new Set(rows.flatMap((row) => rowsAround(reader, row))),
    }),
  };
}

function run(snapshot: Snapshot, typed: string, options: SearchOptions, { expandsQuery }: Steps): Outcome {
  const { reader } = snapshot;
  const { owners } = reader;
  const passages = wholeNumber("passages", options.passages ?? 1);
  const asked = oneOf("mode", options.mode ?? DEFAULT_MODE, MODES);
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
    byMeaning: asked === "hybrid",
    isQuoted,
  });
  const demands = constraintsOf(reader, parsed);
  const allows =
    (passes ?? demands) &&
    ((row: number): boolean => (passes?.(owners[row]) ?? true) && (demands?.mayHold(owners[row]) ?? true));
  if (query.clauses.length === 0) {
    const listed =
      parsed.conditions.length > 0 && text.trim() === "" ? snapshot.wholeDocuments.firstRows : [];
    return { query, parsed, search: { reader, allows, demands, passages, ...listing(snapshot, listed) } };
  }

  const mode = asked === "hybrid" && query.onlyStopWords ? "keyword" : asked;
  let sections: Sections | undefined;
  const pinned = (titled: ReadonlyMap<number, number>, scores: Float32Array): number[][] => {
    if (mode !== "semantic") sections = sectionsNamed(reader, query, scores);
    return [
      ...(sections ? [...rowsWithTitleOrAlias(reader, text, query, titled), [...sections.keys()]] : []),
      asked === "hybrid" ? rowsWithRareName(reader, text, query) : [],
      rowsWithTypedWord(reader, query),
    ];
  };
  const ranking = rank(reader, snapshot.scanner, { query, mode, pinned, expandsQuery });
  let own: Judge | undefined;
  const judge = (only?: readonly number[]): Judge =>
    (own ??= new Judge(
      reader,
      snapshot.scanner,
      { query, mode, vector: ranking.vector, alternatives },
      only,
    ));
  return { query, parsed, sections, search: { reader, ranking, judge, allows, demands, passages } };
}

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
  } = run(snapshot, text, checkOptions(options, SEARCH_OPTIONS), steps);
  const { ranking } = found;
  const { rows, total, facets, hasHits } = drawPage(snapshot, found, options);
  // Unless it has had to find all the relevant rows, the judge is made now, for these alone.
  const judge = found.judge(rows.map(({ index }) => index));
  const reasons =
    query.clauses.length === 0
      ? undefined
      : {
          ...ranking,
          clauses: query.clauses,
          carriers: steps.findsContributions ? termContributionFinder(reader, ranking.probe) : () => [],
          explain: options.explain === true,
        };
  const hasAnyHit = (): boolean => {
    const unfiltered = run(
      snapshot,
      parsed.conditions.length > 0 ? parsed.text : text,
      { ...options, where: [] },
      steps,
    );
    return drawPage(snapshot, unfiltered.search, { ...options, limit: 1, offset: 0 }).hasHits;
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

/** Ids and scores only, for a query that is plain text. */
export function rankIds(snapshot: Snapshot, text: string, options: RankOptions): Ranked[] {
  const { onCorrection, ...others } = checkOptions(options, RANK_OPTIONS);
  const { query, search: found } = run(snapshot, text, { ...others, plain: true }, ALL_STEPS);
  const { rows } = drawPage(snapshot, found, { ...others, count: false });
  for (const correction of query.corrections) onCorrection?.(correction);
  return rows.map(({ index, score }) => ({
    id: snapshot.reader.head(snapshot.reader.owners[index]).id,
    score,
  }));
}
