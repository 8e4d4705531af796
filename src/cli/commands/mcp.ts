import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { builtFile } from "../../built-file.js";
import type { serveMcp } from "../../mcp/server.js";
import { setMentionFormatter } from "../../mentions.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { print } from "../output.js";
import { commandWording } from "../wording.js";

/**
 * Returns the entry for an MCP client's configuration. Its paths are absolute, because a client starts the
 * server in any folder, and often without the shell's PATH.
 */
function configOf(index: string): object {
  const args = [fileURLToPath(builtFile("latent.cjs")), "mcp", "--db", index];
  return { mcpServers: { latent: { command: process.execPath, args } } };
}

export function addMcp(program: Command): void {
  addIndexCommand(
    program,
    "mcp",
    "Serve the index to an agent or an editor, by the Model Context Protocol on stdio",
    ["latent mcp --db /path/to/notes/latent.db", "latent mcp --print-config"],
  )
    .option("--print-config", "print the entry for a client's list of servers, with absolute paths")
    .action((flags: IndexFlags & { printConfig?: boolean }) =>
      withIndex(flags, (index) => {
        if (flags.printConfig)
          return print({}, configOf(index.path), (config) => JSON.stringify(config, null, 2));
        // Error messages keep the library's option names instead of flags, because the MCP tools' inputs have
        // those names.
        const forCommand = commandWording(index.path);
        setMentionFormatter((text, name, value, call) =>
          call === undefined && name !== "path" ? `\`${text}\`` : forCommand(text, name, value, call),
        );
        const require = process.getBuiltinModule("node:module").createRequire(builtFile("."));
        return (require("./mcp-server.cjs") as { serveMcp: typeof serveMcp }).serveMcp(
          index,
          program.version() ?? "",
        );
      }),
    );
}
