import { type Command, InvalidArgumentError } from "commander";
import { setMentionFormatter } from "../../mentions.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { naturalNumber } from "../options.js";
import { notify, print } from "../output.js";
import { commandWording } from "../wording.js";

const DEFAULT_PORT = 5283;

/**
 * The names that error messages use for options in the explorer, where they are controls on the page rather
 * than flags.
 */
const CONTROL_NAMES: ReadonlyMap<string, string> = new Map([
  ["count", "number of topics"],
  ["topic", "The topic"],
  ["where", "The filter"],
]);

function portNumber(text: string): number {
  if (naturalNumber(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("It must be from 0 to 65535.");
}

export function addServe(program: Command): void {
  addIndexCommand(program, "serve", "Explore the index in a browser, with a JSON API", [
    "latent serve",
    "latent serve --port 0 --json",
  ])
    .option("--port <n>", "the port on 127.0.0.1, or 0 for any free one", portNumber, DEFAULT_PORT)
    .action((flags: IndexFlags & { port: number }) =>
      withIndex(
        flags,
        async (index) => {
          const { startExplorer } = await import("../../explorer/server.js");
          const forCommands = commandWording(index.path);
          setMentionFormatter(
            (text, name, ...rest) => CONTROL_NAMES.get(name) ?? forCommands(text, name, ...rest),
          );
          const explorer = await startExplorer(index, flags.port);
          const stopped = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
          print(flags, { url: explorer.url }, ({ url }) => url);
          if (!flags.json) notify("Open this address in a browser. Ctrl+C stops the server.");
          await stopped;
          await explorer.close();
        },
        "here or above",
        { background: true },
      ),
    );
}
