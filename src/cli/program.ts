import { Command } from "commander";

export function createProgram(): Command {
  const program = new Command("latent")
    .description("Search by meaning, related documents, topics, PCA and factor analysis. Offline.")
    .exitOverride();
  return program;
}
