import { Command } from "commander";
import * as fa from "./commands/fa.js";
import * as pca from "./commands/pca.js";
import * as svd from "./commands/svd.js";

export function createProgram(): Command {
  const program = new Command("latent")
    .description("Search by meaning, related documents, topics, PCA and factor analysis. Offline.")
    .exitOverride();
  for (const command of [svd, pca, fa]) command.register(program);
  return program;
}
