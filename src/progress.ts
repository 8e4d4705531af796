/** A progress report from a long-running job. */
export interface Progress {
  /** The kind of work that the job is doing. Which phases occur depends on the job. */
  readonly phase:
    | "reading"
    | "decomposing"
    | "saving"
    | "comparing"
    | "fitting"
    | "labelling"
    | "resampling"
    | "mapping"
    | "learning";
  /** The amount of work finished in this phase. The unit depends on the phase, so compare it with `total`. */
  readonly done: number;
  /**
   * The amount of work in this phase, in the same unit as `done`. It may be an estimate, and is absent if
   * unknown.
   */
  readonly total?: number;
}

/** The options that control a long-running job, such as a write to an index or an SVD. */
export interface JobOptions {
  /** A callback that receives progress reports while the job runs. */
  readonly onProgress?: (progress: Progress) => void;
  /** A signal that cancels the job. The job then rejects with the signal's reason, and changes nothing. */
  readonly signal?: AbortSignal;
  /**
   * The maximum number of threads to use, including the calling thread. Default: the number of cores, up to
   * 8.
   */
  readonly threads?: number;
}
