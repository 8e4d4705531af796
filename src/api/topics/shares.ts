import { row } from "../../matrix/dense.js";
import type { Snapshot } from "../snapshot.js";
import { documentTopics } from "./fit.js";
import { topicCount, type TopicOptions } from "./topics.js";

export type ShareOptions = Pick<TopicOptions, "count" | "threads">;

export interface TopicShares {
  /** Largest first, with the ids that `topics` gives. Empty for a document that has no term of the model. */
  readonly topics: { readonly id: number; readonly share: number }[];
}

export function topicShares(snapshot: Snapshot, id: string, options: ShareOptions): TopicShares {
  const { wholes, corpus } = snapshot;
  const document = wholes.ofRow[corpus.owners.indexOf(snapshot.document(id).key)];
  const { shares, order } = documentTopics(snapshot, topicCount(snapshot, options.count), options.threads);
  const own = row(shares, document);
  const total = own.reduce((sum, share) => sum + share, 0);
  const topics = Array.from(own, (share, j) => ({ id: order.indexOf(j) + 1, share: share / total }));
  return { topics: topics.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share) };
}
