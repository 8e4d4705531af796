import { existsSync, lstatSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { LatentError } from "../errors.js";
import { upwards } from "../paths.js";

const NAME = "latent.db";

/** Where a command's index may be, if none is named. */
export type IndexPlace = "here or above" | "here" | "here or new";

/** The nearest index in a folder above, if none is named and none is here. */
export function indexAbove(named: string | undefined): string | undefined {
  if (named !== undefined || process.env.LATENT_DB || existsSync(NAME)) return undefined;
  const found = Array.from(upwards(process.cwd()), (folder) => join(folder, NAME)).find(existsSync);
  return found && relative("", found);
}

/** An index that another user has put above, as anyone can in /tmp, would feed this one its text, and is refused. */
export function findIndex(named: string | undefined, place: IndexPlace): string {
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
