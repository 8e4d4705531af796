import type { Progress } from "../progress.js";
import { notify } from "./output.js";

const LABELS: Record<Progress["phase"], string> = {
  reading: "Reading",
  decomposing: "Decomposing",
  saving: "Saving",
  comparing: "Comparing",
  fitting: "Finding the topics",
  labelling: "Labelling the topics",
  resampling: "Fitting to halves",
  mapping: "Laying out the map",
  learning: "Learning",
};
/** The minimum time between progress lines when stderr is not a terminal. */
const LINE_INTERVAL_MILLISECONDS = 5000;

/** Runs a job, and shows its progress on stderr: as a bar on a terminal, and otherwise as an occasional line. */
export async function withProgress<Result>(
  job: (onProgress: (progress: Progress) => void) => Result | Promise<Result>,
): Promise<Result> {
  const describe = ({ phase, done, total }: Progress): string =>
    `${LABELS[phase]} ${total === undefined ? done : `${Math.floor((100 * done) / total)}%`}`;
  if (!process.stderr.isTTY) {
    let last = performance.now();
    return job((progress) => {
      if (performance.now() - last < LINE_INTERVAL_MILLISECONDS) return;
      last = performance.now();
      notify(describe(progress));
    });
  }
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({ format: "{bar} {label}", barsize: 24, clearOnComplete: true, linewrap: true });
  try {
    return await job((progress) => {
      const share = progress.total === undefined ? 0 : progress.done / progress.total;
      if (!bar.isActive) bar.start(1, share, { label: describe(progress) });
      else bar.update(share, { label: describe(progress) });
    });
  } finally {
    bar.stop();
  }
}
