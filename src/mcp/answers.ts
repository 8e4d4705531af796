// Builds the results of the MCP tools. Every part has a size limit, because all of it goes into an agent's
// context.
import { resolve } from "node:path";
import { filterNote } from "../corpus/conditions.js";
import type { Where } from "../corpus/filter.js";
import type { Hit } from "../corpus/hits/hits.js";
import type { IndexedDocument } from "../corpus/hits/places.js";
import type { DocumentList, ListOptions } from "../corpus/list.js";
import { DEFAULT_LIMIT } from "../corpus/options.js";
import { sortedField } from "../corpus/pages.js";
import type { LatentIndex } from "../latent-index.js";
import { NO_STRONG_HIT, interpretationNotes, uncorrected } from "../search/notes.js";
import type { Mode } from "../search/options.js";
import { sourceLines } from "./source-lines.js";

/**
 * The size limits of a tool's result. `hits` and `topics` are counts, and the others are lengths in
 * characters.
 */
export const RESULT_LIMITS = {
  hits: 25,
  topics: 30,
  characters: 12_000,
  title: 200,
  snippet: 400,
  metadata: 400,
} as const;
const TOPIC_TERMS = 8;
const TOPIC_DOCUMENTS = 3;

export type Answer = Record<string, unknown>;
type LimitAndFilter = { readonly limit?: number; readonly where?: Where };

function truncate(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;
}

/**
 * Returns the metadata fields, in order, whose JSON fits in a total of `budget` characters, or undefined if
 * none does.
 */
function fieldsThatFit(metadata: Hit["metadata"], budget: number): Hit["metadata"] | undefined {
  const kept = Object.entries(metadata).filter((field) => {
    const { length } = JSON.stringify(field);
    if (length > budget) return false;
    budget -= length;
    return true;
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/**
 * Returns the fields that identify and locate a hit or document. The path is made absolute, because the
 * agent's working directory may differ from the server's.
 */
function locationOf({
  id,
  title,
  path,
  line,
  page,
  time,
  heading,
  anchor,
  start,
  end,
}: Omit<IndexedDocument, "text">): Answer {
  return {
    id,
    title: truncate(title, RESULT_LIMITS.title),
    path: path && resolve(path),
    line,
    page,
    time,
    heading,
    anchor,
    start,
    end,
  };
}

function hitOf(hit: Hit): Answer {
  const { score, snippet, metadata } = hit;
  return {
    ...locationOf(hit),
    score: Number(score.toFixed(3)),
    snippet: truncate(snippet, RESULT_LIMITS.snippet),
    metadata: fieldsThatFit(metadata, RESULT_LIMITS.metadata),
  };
}

export function withNotes(answer: Answer, notes: readonly string[] = []): Answer {
  const all = [
    ...((answer.notes as string[] | undefined) ?? []),
    ...notes.map((note) => truncate(note, RESULT_LIMITS.snippet)),
  ];
  return all.length > 0 ? { ...answer, notes: all } : answer;
}

export function describeIndex(index: LatentIndex): string {
  const { documents, sources } = index.info();
  const list = (names: readonly string[]): string => truncate(names.join(", "), RESULT_LIMITS.snippet);
  return `It now holds ${documents} documents, from: ${list(sources)}. Conditions can use these fields: ${list(index.fields())}.`;
}

/**
 * Returns a function that resolves to a warning if the source files have changed since they were indexed.
 * While the index is unchanged, a result is reused until 20 times as long as its check took has passed.
 */
export function stalenessOf(index: LatentIndex): () => Promise<string[]> {
  let notes: string[] = [];
  let revision: number = -1;
  let nextCheck: number = 0;
  return async () => {
    const start = performance.now();
    if (start < nextCheck && index.revision() === revision) return notes;
    revision = index.revision();
    const files = Object.values(await index.changes()).flat();
    nextCheck = start + 20 * (performance.now() - start);
    const remedy = `The index is behind its sources, so text and lines may be out of date until "latent index" is run.`;
    notes =
      files.length > 0
        ? [`${remedy} Changed, new or gone: ${files.slice(0, RESULT_LIMITS.hits).join(", ")}`]
        : [];
    return notes;
  };
}

type Paged = LimitAndFilter & Pick<ListOptions, "offset" | "sort" | "facets">;

/**
 * Returns the paging options with `limit` capped. Throws an error that lists the available fields if a sort
 * or facet field is in no document.
 */
function checkedPageOptions<Options extends Paged>(index: LatentIndex, options: Options): Options {
  const { facets = [], sort, limit } = options;
  for (const field of [...facets, ...(sort ? [sortedField(sort)] : [])]) index.values(field, { limit: 1 });
  return { ...options, limit: limitOf(limit) };
}

function countsOf({ total, facets }: Pick<DocumentList, "total" | "facets">): Answer {
  const fields = Object.entries(facets).map(([field, values]): [string, unknown] => [
    field,
    values
      .slice(0, RESULT_LIMITS.hits)
      .map(({ value, documents }) => ({ value: truncate(value, RESULT_LIMITS.title), documents })),
  ]);
  return { total, facets: fields.length > 0 ? Object.fromEntries(fields) : undefined };
}

export function listAnswer(index: LatentIndex, options: Paged): Answer {
  const result = index.list(checkedPageOptions(index, options));
  const documents = result.documents.map(({ id, title, metadata, modified }) => {
    const { path } = index.show(id, { start: 0, end: 0 });
    return {
      id,
      title: truncate(title, RESULT_LIMITS.title),
      path: path && resolve(path),
      modified,
      metadata: fieldsThatFit(metadata, RESULT_LIMITS.metadata),
    };
  });
  return withNotes({ documents, ...countsOf(result) }, result.warnings);
}

const limitOf = (limit: number = DEFAULT_LIMIT): number => Math.min(limit, RESULT_LIMITS.hits);

export function searchAnswer(
  index: LatentIndex,
  {
    query,
    ...options
  }: Paged & {
    readonly query: string;
    readonly mode?: Mode;
    readonly passages?: number;
    readonly minRelevance?: number;
  },
): Answer {
  const result = index.search(query, checkedPageOptions(index, options));
  const unknown = uncorrected(result);
  const hits = result.hits.map((hit) => ({
    ...hitOf(hit),
    relevance: Number(hit.relevance.toFixed(2)),
    weak: hit.weak,
  }));
  return withNotes({ hits, ...countsOf(result) }, [
    ...(hits.length > 0 && result.total === 0 ? [NO_STRONG_HIT] : []),
    ...interpretationNotes(result),
    ...(unknown.length > 0 ? [`Not in any document: ${unknown.join(", ")}`] : []),
    ...result.emptyFilters.map((filter) => `${filterNote(filter)} ${filter.nearest.join(", ")}`.trim()),
  ]);
}

export async function readAnswer(
  index: LatentIndex,
  {
    id,
    line,
    start,
    end,
  }: { readonly id: string; readonly line?: number; readonly start?: number; readonly end?: number },
): Promise<Answer> {
  const isByOffset = start !== undefined || end !== undefined;
  // A document without a file path is a single passage and has no lines, so `line` is ignored for it.
  const isWhole = line === undefined || isByOffset || index.show(id, { end: 0 }).path === undefined;
  const found = index.show(isWhole ? id : `${id}:${line}`, { start, end });
  const from = found.start ?? 0;
  const lines = await sourceLines(
    index.show(found.id),
    index.show(found.id, { start: from, end: from + found.text.length }),
    RESULT_LIMITS.characters,
  );
  if (lines) {
    const { text, next, ...span } = lines;
    const shown = index.show(found.id, span);
    return {
      ...locationOf(shown),
      text,
      markup: true,
      metadata: fieldsThatFit(shown.metadata, 5 * RESULT_LIMITS.metadata),
      next,
    };
  }
  const isCut = found.text.length > RESULT_LIMITS.characters;
  // Shorten the text by one more code unit if the cut would split a surrogate pair.
  const length = isCut
    ? RESULT_LIMITS.characters - Number(!found.text.slice(0, RESULT_LIMITS.characters).isWellFormed())
    : found.text.length;
  const part = index.show(found.id, { start: from, end: from + length });
  const metadata = fieldsThatFit(part.metadata, 5 * RESULT_LIMITS.metadata);
  return { ...locationOf(part), text: part.text, metadata, next: isCut ? from + length : undefined };
}

export function similarAnswer(
  index: LatentIndex,
  { id, text, limit, where }: LimitAndFilter & { readonly id?: string; readonly text?: string },
): Answer {
  if ((id === undefined) === (text === undefined)) throw new Error("Give either an id or a text.");
  const { hits, warnings } = index.similar(id ?? { text: text as string }, { limit: limitOf(limit), where });
  return withNotes(
    { hits: hits.map(hitOf) },
    warnings ?? (hits.length > 0 ? [] : ["No document shares a word or a subject with it."]),
  );
}

export async function topicsAnswer(
  index: LatentIndex,
  { count, where }: { readonly count?: number; readonly where?: Where },
): Promise<Answer> {
  const result = await index.topics({ count: count && Math.min(count, RESULT_LIMITS.topics), where });
  const topics = result.topics
    .slice(0, RESULT_LIMITS.topics)
    .map(({ id: topic, name, terms, size, documents }) => ({
      ...(result.kept && { topic, name }),
      terms: terms.slice(0, TOPIC_TERMS).map(({ term }) => truncate(term, RESULT_LIMITS.title)),
      size,
      documents: documents.slice(0, TOPIC_DOCUMENTS).map(({ id, title, excerpt }) => {
        const { path } = index.show(id, { start: 0, end: 0 });
        return { id, title: truncate(title || excerpt, RESULT_LIMITS.title), path: path && resolve(path) };
      }),
    }));
  return withNotes({ topics }, result.warnings);
}
