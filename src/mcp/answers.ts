// What the tools return. Every part has a bound, since all of it goes into an agent's context.
import { resolve } from "node:path";
import { filterNote } from "../corpus/conditions.js";
import type { Where } from "../corpus/filter.js";
import type { Hit } from "../corpus/hits/hits.js";
import type { IndexedDocument } from "../corpus/hits/places.js";
import type { DocumentList, ListOptions } from "../corpus/list.js";
import { DEFAULT_LIMIT } from "../corpus/options.js";
import { sortedField } from "../corpus/pages.js";
import type { LatentIndex } from "../latent-index.js";
import { NO_STRONG_HIT, readingNotes, uncorrected } from "../search/notes.js";
import type { Mode } from "../search/options.js";
import { ownLines } from "./own-lines.js";

export const MOST = {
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
type Narrowed = { readonly limit?: number; readonly where?: Where };

function cut(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

/** The fields that fit, in their order. */
function someFields(metadata: Hit["metadata"], room: number): Hit["metadata"] | undefined {
  const kept = Object.entries(metadata).filter((field) => {
    const { length } = JSON.stringify(field);
    return length <= room && (room -= length) >= 0;
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** A path is absolute, since the agent's working directory need not be the server's. */
function placed({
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
    title: cut(title, MOST.title),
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
    ...placed(hit),
    score: Number(score.toFixed(3)),
    snippet: cut(snippet, MOST.snippet),
    metadata: someFields(metadata, MOST.metadata),
  };
}

export function withNotes(answer: Answer, notes: readonly string[] = []): Answer {
  const all = [
    ...((answer.notes as string[] | undefined) ?? []),
    ...notes.map((note) => cut(note, MOST.snippet)),
  ];
  return all.length > 0 ? { ...answer, notes: all } : answer;
}

export function describeIndex(index: LatentIndex): string {
  const { documents, sources } = index.info();
  const list = (names: readonly string[]): string => cut(names.join(", "), MOST.snippet);
  return `It now holds ${documents} documents, from: ${list(sources)}. Conditions can use these fields: ${list(index.fields())}.`;
}

/** Returns a function that says whether files differ from what was indexed. Looking takes at most a twentieth of the time. */
export function stalenessOf(index: LatentIndex): () => Promise<string[]> {
  let notes: string[] = [];
  let revision: number = -1;
  let due: number = 0;
  return async () => {
    const start = performance.now();
    if (start < due && index.revision() === revision) return notes;
    revision = index.revision();
    const files = Object.values(await index.changes()).flat();
    due = start + 20 * (performance.now() - start);
    const remedy = `The index is behind its sources, so text and lines may be out of date until "latent index" is run.`;
    return (notes =
      files.length > 0 ? [`${remedy} Changed, new or gone: ${files.slice(0, MOST.hits).join(", ")}`] : []);
  };
}

type Paged = Narrowed & Pick<ListOptions, "offset" | "sort" | "facets">;

/** The options of a page, within the bounds. A field that no document has is an error, which lists those that there are. */
function paged<Options extends Paged>(index: LatentIndex, options: Options): Options {
  const { facets = [], sort, limit } = options;
  for (const field of [...facets, ...(sort ? [sortedField(sort)] : [])]) index.values(field, { limit: 1 });
  return { ...options, limit: limitOf(limit) };
}

function countsOf({ total, facets }: Pick<DocumentList, "total" | "facets">): Answer {
  const fields = Object.entries(facets).map(([field, values]): [string, unknown] => [
    field,
    values.slice(0, MOST.hits).map(({ value, documents }) => ({ value: cut(value, MOST.title), documents })),
  ]);
  return { total, facets: fields.length > 0 ? Object.fromEntries(fields) : undefined };
}

export function listAnswer(index: LatentIndex, options: Paged): Answer {
  const result = index.list(paged(index, options));
  const documents = result.documents.map(({ id, title, metadata, modified }) => {
    const { path } = index.show(id, { start: 0, end: 0 });
    return {
      id,
      title: cut(title, MOST.title),
      path: path && resolve(path),
      modified,
      metadata: someFields(metadata, MOST.metadata),
    };
  });
  return withNotes({ documents, ...countsOf(result) }, result.warnings);
}

const limitOf = (limit: number = DEFAULT_LIMIT): number => Math.min(limit, MOST.hits);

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
  const result = index.search(query, paged(index, options));
  const unknown = uncorrected(result);
  const hits = result.hits.map((hit) => ({
    ...hitOf(hit),
    relevance: Number(hit.relevance.toFixed(2)),
    weak: hit.weak,
  }));
  return withNotes({ hits, ...countsOf(result) }, [
    ...(hits.length > 0 && result.total === 0 ? [NO_STRONG_HIT] : []),
    ...readingNotes(result),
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
  // A record is one passage, and has no lines to choose from.
  const isWhole = line === undefined || isByOffset || index.show(id, { end: 0 }).path === undefined;
  const found = index.show(isWhole ? id : `${id}:${line}`, { start, end });
  const from = found.start ?? 0;
  const lines = await ownLines(
    index.show(found.id),
    index.show(found.id, { start: from, end: from + found.text.length }),
    MOST.characters,
  );
  if (lines) {
    const { text, next, ...span } = lines;
    const own = index.show(found.id, span);
    return {
      ...placed(own),
      text,
      markup: true,
      metadata: someFields(own.metadata, 5 * MOST.metadata),
      next,
    };
  }
  const isCut = found.text.length > MOST.characters;
  // A cut never parts the two halves of a character.
  const length = isCut
    ? MOST.characters - Number(!found.text.slice(0, MOST.characters).isWellFormed())
    : found.text.length;
  const part = index.show(found.id, { start: from, end: from + length });
  const metadata = someFields(part.metadata, 5 * MOST.metadata);
  return { ...placed(part), text: part.text, metadata, next: isCut ? from + length : undefined };
}

export function similarAnswer(
  index: LatentIndex,
  { id, text, limit, where }: Narrowed & { readonly id?: string; readonly text?: string },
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
  const result = await index.topics({ count: count && Math.min(count, MOST.topics), where });
  const topics = result.topics.slice(0, MOST.topics).map(({ id: topic, name, terms, size, documents }) => ({
    ...(result.kept && { topic, name }),
    terms: terms.slice(0, TOPIC_TERMS).map(({ term }) => cut(term, MOST.title)),
    size,
    documents: documents.slice(0, TOPIC_DOCUMENTS).map(({ id, title, excerpt }) => {
      const { path } = index.show(id, { start: 0, end: 0 });
      return { id, title: cut(title || excerpt, MOST.title), path: path && resolve(path) };
    }),
  }));
  return withNotes({ topics }, result.warnings);
}
