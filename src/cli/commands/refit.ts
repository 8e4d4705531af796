import type { Command } from "commander";
import {
  addIndexCommand,
  addSettingFlags,
  type SettingFlags,
  withIndex,
  writeOptions,
} from "../index-flags.js";
import { layOutState } from "../layout/report.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";

export function register(program: Command): void {
  const command = addIndexCommand(program, "refit", "Fit the model again from the stored counts", [
    "latent refit",
    "latent refit -k 100 --weighting tfidf",
  ]);
  addSettingFlags(command).action(async (flags: SettingFlags) => {
    const options = await writeOptions(flags);
    const report = await withIndex(flags, (index) =>
      withProgress((onProgress) => index.refit({ ...options, onProgress })),
    );
    report.warnings.forEach(notify);
    print(flags, report, layOutState);
  });
}
