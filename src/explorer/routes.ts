import { basename } from "node:path";
import { limitExceeded } from "../errors.js";
import type { Hit, IndexedDocument, ListOptions, TopicsResult } from "../index.js";
import type { LatentIndex } from "../latent-index.js";
import type { JobOptions, Progress } from "../progress.js";
import { MODES } from "../search/options.js";
import { exceptionReply, type Reply } from "./failures.js";
import { LIMITS, Parameters } from "./parameters.js";

const PREVIEW_CHARACTERS = 240;
const EXCERPT_CHARACTERS = 80;

/** The progress callback of a long call, and the signal that aborts the call when its client disconnects. */
export type Job = Pick<JobOptions, "onProgress" | "signal">;

export interface Route {
  /** The HTTP method, which is POST for a route that changes the index. The default is GET. */
  readonly method?: "POST";
  readonly answer: (index: LatentIndex, query: Parameters, job: Job) => unknown;
}

/** The routes of the API. Each is served at /api/NAME, where NAME is its key. */
export const ROUTES = {
  status: { answer: (index) => ({ name: basename(index.path), revision: index.revision() }) },
  /** This entry only declares the route and its type. server.ts answers it, with the running call's progress. */
  progress: { answer: (): { progress: Progress | null } => ({ progress: null }) },
  info: { answer: (index) => index.info() },
  search: {
    answer: (index, query) =>
      withExcerpts(
        index,
        query,
        index.search(query.required("q")[0], {
          ...pageOptions(query),
          mode: query.choice("mode", MODES),
          strong: query.flag("strong"),
          typing: query.flag("typing"),
          exact: query.flag("exact"),
          passages: query.count("passages", LIMITS.hits),
          explain: query.flag("explain"),
          minRelevance: query.share("minRelevance"),
        }),
      ),
  },
  list: { answer: (index, query) => index.list(pageOptions(query)) },
  document: { answer: (index, query) => index.show(query.required("id")[0]) },
  previews: {
    answer: (index, query) => ({
      documents: query.required("id", LIMITS.ids).map((id) => preview(index.show(id))),
    }),
  },
  similar: {
    answer: (index, query) =>
      withExcerpts(
        index,
        query,
        index.similar(query.required("id", LIMITS.ids), { limit: query.count("limit", LIMITS.hits) }),
      ),
  },
  terms: {
    answer: (index, query) => index.terms(query.required("q"), { limit: query.count("limit", LIMITS.hits) }),
  },
  fields: { answer: (index) => ({ fields: index.fields() }) },
  values: {
    answer: (index, query) => ({
      values: index.values(query.required("field")[0], { limit: query.count("limit", LIMITS.hits) }),
    }),
  },
  topics: {
    answer: async (index, query, job) =>
      limitGroups(
        await index.topics({
          ...job,
          topic: query.count("topic", LIMITS.topicId),
          stability: query.flag("stability"),
          count: query.count("count", LIMITS.topics),
          terms: query.count("terms", LIMITS.topicTerms),
          documents:
            query.optional("topic") === undefined
              ? query.count("documents", LIMITS.topicDocuments)
              : (query.count("documents", LIMITS.listed) ?? LIMITS.listed),
          by: query.optional("by"),
        }),
      ),
  },
  "topic-shares": {
    answer: (index, query, job) =>
      index.topicShares(query.required("id")[0], { ...job, count: query.count("count", LIMITS.topics) }),
  },
  "edit-topics": {
    method: "POST",
    answer: (index, query, job) => {
      query.required("do");
      const action = query.choice("do", ["keep", "name", "merge", "split"]);
      if (action === "keep")
        return index.editTopics({ keep: true, count: query.count("count", LIMITS.topics) }, job);
      const idIn = (name: string): number => {
        query.required(name);
        return query.count(name, LIMITS.topicId) as number;
      };
      if (action === "name")
        return index.editTopics({ name: { [idIn("topic")]: query.optional("name") ?? "" } }, job);
      return index.editTopics(
        action === "merge" ? { merge: [[idIn("into"), idIn("topic")]] } : { split: [idIn("topic")] },
        job,
      );
    },
  },
  map: {
    answer: (index, query, job) =>
      index.map({
        ...job,
        count: query.count("count", LIMITS.topics),
        limit: query.count("limit", LIMITS.points),
      }),
  },
} satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;
export type Answer<Name extends RouteName> = Awaited<ReturnType<(typeof ROUTES)[Name]["answer"]>>;

/** An API call: the name of a route, and the request's query string. */
export type Call = readonly [name: RouteName, query: string];

export async function reply(index: LatentIndex, [name, query]: Call, job: Job = {}): Promise<Reply> {
  try {
    return {
      status: 200,
      json: JSON.stringify(await (ROUTES[name] as Route).answer(index, new Parameters(query), job)),
    };
  } catch (error) {
    return exceptionReply(error);
  }
}

function pageOptions(query: Parameters): ListOptions {
  return {
    limit: query.count("limit", LIMITS.hits),
    offset: query.count("offset", LIMITS.offset, 0),
    where: query.list("where", LIMITS.conditions),
    facets: query.list("facet", LIMITS.facets),
    sort: query.optional("sort"),
  };
}

/**
 * A hit with an `excerpt`, which is the document's text from the hit's `offset` on. A link to the hit
 * includes the excerpt, so that the position can be found again after the file is edited.
 */
export type QuotedHit = Hit & { readonly excerpt?: string };

function withExcerpts<Result extends { readonly hits: readonly Hit[] }>(
  index: LatentIndex,
  query: Parameters,
  result: Result,
): Result {
  if (!query.flag("excerpts")) return result;
  const quoted = (hit: Hit): QuotedHit => {
    const { text } = index.show(hit.id, { start: hit.offset, end: hit.offset + EXCERPT_CHARACTERS });
    return { ...hit, excerpt: text.replace(/\p{Cs}$/u, "") };
  };
  return { ...result, hits: result.hits.map(quoted) };
}

function preview(document: IndexedDocument): IndexedDocument {
  if (document.text.length <= PREVIEW_CHARACTERS) return document;
  return { ...document, text: `${document.text.slice(0, PREVIEW_CHARACTERS).replace(/\p{Cs}$/u, "")}…` };
}

/**
 * Cuts a breakdown of topics by field to its `LIMITS.groups` largest groups. Groups of numbers or dates form
 * a series in order of value, not of size, so too many of those are an error instead.
 */
function limitGroups(result: TopicsResult): TopicsResult {
  const { by } = result;
  if (!by || by.groups.length <= LIMITS.groups) return result;
  if (by.ordered)
    throw limitExceeded(
      `The field ${JSON.stringify(by.field)} has over ${LIMITS.groups} values. Choose one with fewer.`,
    );
  const warning = `Only the ${LIMITS.groups} commonest values of ${by.field} are shown.`;
  return {
    ...result,
    by: { ...by, groups: by.groups.slice(0, LIMITS.groups) },
    warnings: [...result.warnings, warning],
  };
}
