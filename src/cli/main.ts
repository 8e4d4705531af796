#!/usr/bin/env node
import { CommanderError } from "commander";
import { LatentError } from "../errors.js";
import { protectExclusions } from "./commands/search.js";
import { notify } from "./output.js";
import { createProgram } from "./program.js";

/** Prints a failure without a stack trace, and returns the exit code. */
function report(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  notify(`error: ${error instanceof Error ? error.message : String(error)}`);
  return error instanceof LatentError && error.code === "INVALID_OPTION" ? 2 : 1;
}

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.exit(error.code === "EPIPE" ? 0 : report(error));
});

createProgram()
  .parseAsync(protectExclusions(process.argv))
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
