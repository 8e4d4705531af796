#!/usr/bin/env node
// Runs the bundled command from the bytecode that the build saved: compiling it would take as long as a search.
// V8 ignores bytecode from another version, and compiles the source.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const program = join(__dirname, process.argv[2] === "search" ? "main-search" : "main");
const [filename, bytecode] = [`${program}.bundle`, `${program}.bytecode`];
const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: readFileSync(bytecode) });
// The build runs a few commands in this way, so that the functions which they use are in the bytecode.
if (process.env.LATENT_SAVE_BYTECODE)
  process.on("exit", () => writeFileSync(bytecode, script.createCachedData()));
(script.runInThisContext() as (load: NodeJS.Require, path: string) => void)(require, filename);
