import { type Connection, formatVersion } from "./connection.js";
import { FORMAT_VERSION, NEW_TABLES, SCHEMA } from "./schema.js";
import { SourceStore } from "./source-store.js";

/**
 * Within a write, gives an empty database or an older index the current tables. The same write then finds the blocks
 * of an older index outdated, and makes them anew from its text.
 */
export function upgrade(connection: Connection): void {
  const format = formatVersion(connection);
  if (format === FORMAT_VERSION) return;
  connection.db.exec(
    format === 0 ? SCHEMA : `${format === 1 ? NEW_TABLES : ""} PRAGMA user_version = ${FORMAT_VERSION};`,
  );
  if (format < 2) new SourceStore(connection).saveChecksums();
}
