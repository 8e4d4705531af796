import type Database from "better-sqlite3";
import { builtFile } from "../built-file.js";
import { LatentError } from "../errors.js";

/**
 * The package name of the SQLite driver. Version 13 of better-sqlite3 is prebuilt, but crashes Node 20, and
 * version 12 needs an install script. Not every package manager picks a version by `engines`, so both are
 * optional dependencies, and the choice is made at run time.
 */
const DRIVER = process.versions.node.startsWith("20.") ? "better-sqlite3" : "better-sqlite3-13";

let driver: typeof Database | undefined;

function loadDriver(): typeof Database {
  const require = process.getBuiltinModule("node:module").createRequire(builtFile("."));
  try {
    const loaded = require(DRIVER) as typeof Database;
    // The driver loads its native addon only when a database is opened, so open one to detect a failure here.
    new loaded(":memory:").close();
    return loaded;
  } catch (cause) {
    throw new LatentError(
      "NOT_INSTALLED",
      `better-sqlite3 is not installed for Node ${process.versions.node}. Install latent-lsa again with this Node, and with its optional dependencies. On Node 20, let better-sqlite3 run its install script (npm: "allowScripts" in package.json, or --allow-scripts=better-sqlite3 with -g; pnpm: --allow-build=better-sqlite3), which may need Python and a C++ compiler.`,
      { cause },
    );
  }
}

export function openDatabase(path: string | Buffer, options?: Database.Options): Database.Database {
  driver ??= loadDriver();
  return new driver(path, options);
}
