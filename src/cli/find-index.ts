import { existsSync, lstatSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { LatentError } from "../errors.js";
import { pathAndAncestors } from "../paths.js";

const NAME = "latent.db";

/**
 * Where a command looks for latent.db if no index is named: in the working directory and its ancestors, only
 * in the working directory, or there with permission to create it.
 */
export type IndexLookup = "here or above" | "here" | "here or new";

/**
 * Returns the relative path of the nearest latent.db in an ancestor folder. Returns undefined if an index is
 * named by --db or LATENT_DB, or if the working directory has one.
 */
export function indexAbove(named: string | undefined): string | undefined {
  if (named !== undefined || process.env.LATENT_DB || existsSync(NAME)) return undefined;
  const found = Array.from(pathAndAncestors(process.cwd()), (folder) => join(folder, NAME)).find(existsSync);
  return found && relative("", found);
}

/**
 * Returns the path of the index that a command should use. An index in an ancestor folder is refused if
 * another user owns it, because anyone could plant one in /tmp to feed this user their text.
 */
export function findIndex(named: string | undefined, place: IndexLookup): string {
  const above = place === "here or new" ? undefined : indexAbove(named);
  if (above === undefined) return named ?? (process.env.LATENT_DB || NAME);
  const user = process.getuid?.();
  const isOwn = user === undefined || [lstatSync(above), statSync(above)].every(({ uid }) => uid === user);
  if (isOwn && place === "here or above") return above;
  throw new LatentError(
    "INDEX_MISSING",
    isOwn
      ? `There is no index here. To change the one above, give --db ${above}.`
      : `There is no index here, and ${above} belongs to another user. If you trust it, name it with --db.`,
  );
}
