import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { builtFile } from "../built-file.js";
import { notify } from "./output.js";

export type Register = (program: Command) => void;

function packageVersion(): string {
  return (JSON.parse(readFileSync(builtFile("../package.json"), "utf8")) as { version: string }).version;
}

export function createProgram(commands: readonly Register[]): Command {
  const program = new Command("latent")
    .description("Search by meaning, related documents, topics, PCA and factor analysis. Offline.")
    .version(packageVersion())
    .exitOverride();
  for (const register of commands) register(program);
  return program;
}

/** Runs a command line. A failure is printed without a stack trace, and sets the exit code. */
export function run(commands: readonly Register[], argv: readonly string[]): void {
  createProgram(commands)
    .parseAsync(argv)
    .catch((error: Error & { code?: string }) => {
      // Commander has already printed its own message.
      if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
      else {
        notify(`error: ${error.message}`);
        process.exitCode = error.code === "INVALID_OPTION" ? 2 : 1;
      }
    });
}
