import { type Command, Option } from "commander";
import type { serveTasks } from "../../build/spark/executor.js";
import type { SparkOptions, SparkReport } from "../../build/spark/job.js";
import { builtFile } from "../../built-file.js";
import { invalidOption } from "../../errors.js";
import { addFieldFlags, addSettingFlags, type SettingFlags, writeOptions } from "../index-flags.js";
import { describeFields, layOutBoilerplate } from "../layout/writes.js";
import { addCommand } from "../options.js";
import { counted, inline, notify, print } from "../output.js";
import { withProgress } from "../progress.js";

type Flags = SettingFlags & Pick<SparkOptions, "out" | "master" | "format" | "id" | "title" | "text">;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function layOut({ documents, terms, dimensions, language, boilerplate, files }: SparkReport): string {
  const sizes = `${counted(terms, "term")} in ${counted(dimensions, "dimension")} to ${counted(documents, "document")}`;
  return [
    `Fitted a model of ${sizes}; language: ${language}.`,
    ...(boilerplate ? [layOutBoilerplate(boilerplate, "was left out")] : []),
    inline(`Wrote ${files.join(" and ")}`),
  ].join("\n");
}

/**
 * Runs `latent spark`. `words` has the input paths, followed by the unrecognised options, which are passed to
 * spark-submit.
 */
async function fit(words: readonly string[], { json, ...flags }: Flags): Promise<void> {
  const { fitOnSpark } = await import("../../build/spark/submit.js");
  const end = words.findIndex((word) => word.startsWith("-"));
  const inputs = end < 0 ? words : words.slice(0, end);
  if (inputs.length === 0) throw invalidOption("Put the inputs before the options for spark-submit.");
  const submit = words.slice(inputs.length).filter((word) => word !== "--");
  const options = { ...(await writeOptions(flags)), out: flags.out, submit, onWarning: notify };
  const stop = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    notify("Calling the job off.");
    stop.abort(signal);
  };
  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    const report = await withProgress((onProgress) =>
      fitOnSpark(inputs, { ...options, onProgress, signal: stop.signal }),
    );
    notify(describeFields({ source: inputs.join(", "), ...report.fields }));
    print({ json }, report, layOut);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    process.kill(process.pid, stop.signal.reason as NodeJS.Signals);
  }
}

export function addSpark(program: Command): void {
  const command = addCommand(
    program,
    "spark <inputs...>",
    "Fit a model to JSON Lines or Parquet on Apache Spark. Other options go on to spark-submit",
    [
      'latent spark corpus/ --master "local[4]" --out fitted',
      "latent spark s3a://bucket/papers --master spark://head:7077 --out s3a://bucket/fitted --executor-memory 4g",
    ],
  )
    .requiredOption("--out <folder>", "a new or empty folder, for model.db and documents/")
    .option("--master <url>", "the cluster, as for spark-submit (default: Spark's own)");
  addFieldFlags(addSettingFlags(command))
    .addOption(
      new Option("--format <name>", "the files' format (default: by their names)").choices([
        "jsonl",
        "parquet",
      ]),
    )
    .allowUnknownOption()
    .action(fit);

  program.command("spark-executor <build>", { hidden: true }).action((build: string) => {
    const require = process.getBuiltinModule("node:module").createRequire(builtFile("."));
    return (require("./spark-executor.cjs") as { serveTasks: typeof serveTasks }).serveTasks(build);
  });
}
