import { type Connection, formatVersion } from "./connection.js";
import { FORMAT_VERSION, NEW_TABLES, SCHEMA } from "./schema.js";
import { SourceStore } from "./source-store.js";

/**
 * Creates the current tables in an empty database, or adds the missing ones to an index of an earlier format.
 * It must run inside a write, which then finds the old blocks outdated and rebuilds them from the stored
 * text.
 */
export function upgrade(connection: Connection): void {
  const format = formatVersion(connection);
  if (format === FORMAT_VERSION) return;
  connection.db.exec(
    format === 0 ? SCHEMA : `${format === 1 ? NEW_TABLES : ""} PRAGMA user_version = ${FORMAT_VERSION};`,
  );
  if (format < 2) new SourceStore(connection).saveChecksums();
}
