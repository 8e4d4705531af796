import { type Connection, formatVersion } from "./connection.js";
import { CHECKSUMS_TABLE, FORMAT_VERSION, SCHEMA } from "./schema.js";
import { SourceStore } from "./source-store.js";

/** Within a write, brings an empty database or an older index to the current format. Reads take format 1 as it is. */
export function upgrade(connection: Connection): void {
  const format = formatVersion(connection);
  if (format === FORMAT_VERSION) return;
  connection.db.exec(format === 0 ? SCHEMA : `${CHECKSUMS_TABLE} PRAGMA user_version = ${FORMAT_VERSION};`);
  new SourceStore(connection).saveChecksums();
}
