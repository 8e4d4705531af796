/** The application id in SQLite's file header that marks a Latent index. It spells "LTNT" in ASCII. */
export const APPLICATION_ID = 0x4c544e54;
export const FORMAT_VERSION = 3;
export const PAGE_SIZE = 16384;

/** The SQL that creates the tables which an index of format 1 lacks. */
export const NEW_TABLES = `
  CREATE TABLE checksums (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE outlines (key INTEGER PRIMARY KEY, headings TEXT NOT NULL) STRICT;
  CREATE TABLE orders (file INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, keys TEXT NOT NULL) STRICT;`;

/** The SQL that creates an empty index. docs/file-format.md describes the tables and every kind of block. */
export const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};

  CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    file INTEGER,
    locator TEXT,
    head_checksum INTEGER NOT NULL,
    text_checksum INTEGER NOT NULL,
    metadata TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX documents_by_file ON documents (file);

  CREATE TABLE files (key INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL) STRICT;
  CREATE TABLE sources (key INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, options TEXT NOT NULL) STRICT;
  CREATE TABLE listings (file INTEGER, source INTEGER, PRIMARY KEY (file, source)) STRICT, WITHOUT ROWID;
  ${NEW_TABLES}

  CREATE TABLE blocks (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL) STRICT;
`;
