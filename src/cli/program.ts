import { Command, CommanderError } from "commander";
import { setMentionFormatter } from "../mentions.js";
import { packageVersion } from "../version.js";
import { addCompare } from "./commands/comparing.js";
import { addExport } from "./commands/exporting.js";
import { addCheck, addInfo, addShow } from "./commands/inspecting.js";
import { addMcp } from "./commands/mcp.js";
import { addProject, addRelated, addSimilar, addTerms } from "./commands/neighbours.js";
import { addClassify, addScore } from "./commands/predicting.js";
import { addEval, addList, addSearch, protectQuery } from "./commands/searching.js";
import { addServe } from "./commands/serve.js";
import { addSite } from "./commands/site.js";
import { addSpark } from "./commands/spark.js";
import { addFa, addPca, addSvd } from "./commands/tables.js";
import { addTopics } from "./commands/topics.js";
import { addIndex, addRefit, addRemove } from "./commands/writing.js";
import { notify, write } from "./output.js";
import { commandWording } from "./wording.js";

/** The functions that add each subcommand, in the order in which the help lists them. */
// prettier-ignore
const COMMANDS = [
  addIndex, addSearch, addList, addSimilar, addRelated, addCompare, addTerms, addTopics, addClassify, addScore, addServe, addMcp, addSite, addShow,
  addProject, addInfo, addRemove, addRefit, addCheck, addEval, addExport, addSpark, addSvd, addPca, addFa,
];

export function createProgram(): Command {
  const program = new Command("latent")
    .description("Search by meaning, related documents, topics, PCA and factor analysis. Offline.")
    .version(packageVersion())
    .configureOutput({ writeOut: (text) => write("stdout", text) })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  return program;
}

/** Runs a command line. A failure is printed without a stack trace, and sets the exit code. */
export function run(argv: readonly string[]): void {
  setMentionFormatter(commandWording());
  createProgram()
    .parseAsync(protectQuery(argv))
    .catch((error: Error & { code?: string }) => {
      // Commander has already printed its own message.
      if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
      else {
        notify(`error: ${error.message}`);
        process.exitCode = error.code === "INVALID_OPTION" ? 2 : 1;
      }
    });
}
