import type { Command } from "commander";
import { builtFile } from "../../built-file.js";
import type { serveMcp } from "../../mcp/server.js";
import { useWording } from "../../mentions.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { commandWording } from "../wording.js";

export function addMcp(program: Command): void {
  addIndexCommand(
    program,
    "mcp",
    "Serve the index to an agent or an editor, by the Model Context Protocol on stdio",
    ["latent mcp --db ~/notes/latent.db"],
  ).action((flags: IndexFlags) =>
    withIndex(flags, (index) => {
      // An agent knows the tools' inputs, which are named as the library's options are.
      const forCommand = commandWording(index.path);
      useWording((text, name, value, call) =>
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
