import type { EmptyFilter } from "../corpus/conditions.js";
import { emptyFilters, filterOf, type Where } from "../corpus/filter.js";
import { describeHit, type Found, type Hit, type Holder } from "../corpus/hits/hits.js";
import { DEFAULT_LIMIT } from "../corpus/options.js";
import type { Snapshot } from "../corpus/snapshot.js";
import type { Ranked } from "../corpus/top-k.js";
import type { Suggestion } from "../corpus/words/spelling.js";
import { checkQuery, type Unplaced } from "../corpus/words/stems.js";
import type { Metadata } from "../model/reader.js";
import { checkOptions, oneOf, optionNames, share, wholeNumber } from "../options.js";
import { carrierFinder } from "./carriers.js";
import { type Demands, demandsOf } from "./demands.js";
import { holdersAsTyped, holdersOfRareName, namesakes } from "./favourites.js";
import { DEFAULT_MODE, type Mode, MODES } from "./options.js";
import { phraseForm } from "./phrases.js";
import { type Correction, Query } from "./query/query.js";
import { type ParsedQuery, parseQuery, plainQuery } from "./query/syntax.js";
import { usageIn } from "./query/usage.js";
import { rank, type Ranking } from "./ranking/modes.js";
import { type Relevance, relevanceJudge } from "./relevance.js";

interface QueryOptions {
  /** Default 10. */
  readonly limit?: number;
  /** Default "hybrid". */
  readonly mode?: Mode;
  readonly where?: Where;
  /** Takes the last word as unfinished, unless a space follows it. */
  readonly typing?: boolean;
  /** Corrects no word. */
  readonly exact?: boolean;
  /** Leaves out those of the best `limit` hits whose relevance is lower. Default 0. */
  readonly minRelevance?: number;
}

export interface RankOptions extends QueryOptions {
  /** Told of each word that is corrected or completed. */
  readonly onCorrection?: (correction: Correction) => void;
}

export interface SearchOptions extends QueryOptions {
  /** The most hits from one document. Default 1. */
  readonly passages?: number;
  /** Adds an explanation to each hit. */
  readonly explain?: boolean;
  /** Takes quotes, minus signs, stars and all other operators as plain text. */
  readonly plain?: boolean;
}

const QUERY_OPTIONS = optionNames("limit", "mode", "where", "typing", "exact", "minRelevance");
const RANK_OPTIONS = { ...QUERY_OPTIONS, ...optionNames("onCorrection") };
const SEARCH_OPTIONS = { ...QUERY_OPTIONS, ...optionNames("passages", "explain", "plain") };

export type SearchHit<Fields = Metadata> = Hit<Fields> & Relevance;

/** `unknownTerms` includes the words that were corrected. Only semantic mode has `rareTerms`: the others find them. */
export interface SearchResult<Fields = Metadata> extends Unplaced {
  readonly hits: SearchHit<Fields>[];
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
  readonly lendsTerms: boolean;
  /** A hit that holds no word of the query marks the words that carried the meaning. */
  readonly findsCarriers: boolean;
}

const ALL_STEPS: Steps = { lendsTerms: true, findsCarriers: true };

interface Outcome {
  readonly rows: Found[];
  readonly query: Query;
  readonly parsed: ParsedQuery;
  readonly ranking?: Ranking;
  readonly judge: (row: number) => Relevance;
}

const FULLY_RELEVANT = (): Relevance => ({ relevance: 1, weak: false });

function run(snapshot: Snapshot, typed: string, options: SearchOptions, { lendsTerms }: Steps): Outcome {
  const { reader } = snapshot;
  const { owners } = reader;
  const limit = wholeNumber("limit", options.limit ?? DEFAULT_LIMIT);
  const passages = wholeNumber("passages", options.passages ?? 1);
  const minRelevance = share("minRelevance", options.minRelevance ?? 0);
  const asked = oneOf("mode", options.mode ?? DEFAULT_MODE, MODES);
  const parsed = options.plain
    ? plainQuery(checkQuery(typed))
    : parseQuery(checkQuery(typed), usageIn(snapshot));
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
  const demands = demandsOf(reader, parsed);
  const allows =
    (passes ?? demands) &&
    ((row: number): boolean => (passes?.(owners[row]) ?? true) && (demands?.mayHold(owners[row]) ?? true));
  if (query.clauses.length === 0) {
    // A query of nothing but conditions lists the documents that meet them.
    const listed =
      parsed.conditions.length > 0 && text.trim() === "" ? snapshot.wholeDocuments.firstRows : [];
    const rows = listed
      .filter((row) => allows?.(row) && demands?.holders(row, () => 0)?.length !== 0)
      .slice(0, limit);
    return { rows: rows.map((index) => ({ index, score: 1 })), query, parsed, judge: FULLY_RELEVANT };
  }

  const mode = asked === "hybrid" && query.onlyStopWords ? "keyword" : asked;
  const favourites = (titled: ReadonlyMap<number, number>): number[][] => [
    ...(mode === "semantic" ? [] : namesakes(reader, text, query, titled)),
    asked === "hybrid" ? holdersOfRareName(reader, text, query) : [],
    holdersAsTyped(reader, query),
  ];
  const ranking = rank(reader, snapshot.scanner, {
    query,
    mode,
    favourites,
    allows,
    expected: limit,
    lendsTerms,
  });
  const judge = relevanceJudge(reader, { query, mode, vector: ranking.vector, alternatives });
  const rows: Found[] = [];
  for (const row of hitRows(ranking, owners, demands, passages)) if (rows.push(row) === limit) break;
  const relevant =
    minRelevance > 0 ? rows.filter(({ index }) => judge(index).relevance >= minRelevance) : rows;
  return { rows: relevant, query, parsed, ranking, judge };
}

/** The best passages of each document. With a phrase, a passage that holds it stands in for each. */
function* hitRows(
  ranking: Ranking,
  owners: Uint32Array,
  demands: Demands | undefined,
  most: number,
): Generator<Found> {
  const documents = new Map<number, { taken: number; holders: Holder[] | undefined }>();
  const swapped = new Map<number, number>();
  for (const { index, score } of ranking.rows) {
    const document = documents.get(owners[index]) ?? {
      taken: 0,
      holders: demands?.holders(index, ranking.keyword),
    };
    documents.set(owners[index], document);
    if (document.taken >= Math.min(most, document.holders?.length ?? most)) continue;
    const shown = swapped.get(index) ?? (document.taken === 0 ? ranking.standIn(index) : index);
    swapped.set(shown, index);
    // Rounding can take a cosine just past 1.
    yield { index: shown, score: Math.min(1, score), ...document.holders?.[document.taken] };
    document.taken++;
  }
}

export function search(
  snapshot: Snapshot,
  text: string,
  options: SearchOptions,
  steps: Steps = ALL_STEPS,
): SearchResult {
  const { reader } = snapshot;
  const { rows, query, parsed, ranking, judge } = run(
    snapshot,
    text,
    checkOptions(options, SEARCH_OPTIONS),
    steps,
  );
  const reasons = ranking && {
    ...ranking,
    clauses: query.clauses,
    carriers: steps.findsCarriers ? carrierFinder(reader, ranking.probe) : () => [],
    explain: options.explain === true,
  };
  const hasAnyHit = (): boolean =>
    run(
      snapshot,
      parsed.conditions.length > 0 ? parsed.text : text,
      { ...options, where: [], limit: 1 },
      steps,
    ).rows.length > 0;
  return {
    hits: rows.map((row) => ({ ...describeHit(reader, row, reasons), ...judge(row.index) })),
    corrections: query.corrections,
    excluded: [...parsed.exclusions],
    conditions: [...parsed.conditions],
    unknownTerms: [...query.unknown],
    rareTerms: options.mode === "semantic" ? [...query.rare] : [],
    suggestions: query.speller.suggest(query.unknown),
    emptyFilters:
      rows.length > 0
        ? []
        : emptyFilters(snapshot, [options.where ?? [], parsed.conditions].flat(), hasAnyHit),
  };
}

/** Ids and scores only, for a query that is plain text. */
export function rankIds(snapshot: Snapshot, text: string, options: RankOptions): Ranked[] {
  const { onCorrection, ...others } = checkOptions(options, RANK_OPTIONS);
  const { rows, query } = run(snapshot, text, { ...others, plain: true }, ALL_STEPS);
  for (const correction of query.corrections) onCorrection?.(correction);
  return rows.map(({ index, score }) => ({
    id: snapshot.reader.head(snapshot.reader.owners[index]).id,
    score,
  }));
}
