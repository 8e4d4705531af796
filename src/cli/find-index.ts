import { existsSync, lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import { LatentError } from "../errors.js";
import { upwards } from "../paths.js";

const NAME = "latent.db";

/**
 * The index that a command works on. With `mayBeAbove`, that is the nearest one at or above the working directory. One that
 * another user has put there, as anyone can in /tmp, would feed this one its text, and is refused.
 */
export function findIndex(named: string | undefined, mayBeAbove: boolean): string {
  const chosen = named ?? (process.env.LATENT_DB || undefined);
  if (chosen !== undefined || !mayBeAbove || existsSync(NAME)) return chosen ?? NAME;
  const found = Array.from(upwards(process.cwd()), (folder) => join(folder, NAME)).find(existsSync);
  if (found === undefined) return NAME;
  const user = process.getuid?.();
  if (user === undefined || [lstatSync(found), statSync(found)].every(({ uid }) => uid === user))
    return found;
  throw new LatentError(
    "INDEX_MISSING",
    `There is no index here, and ${found} belongs to another user. If you trust it, name it with --db.`,
  );
}
