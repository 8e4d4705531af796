/** How far a long job has come. `total` is absent while it is unknown, and may be an estimate. */
export interface Progress {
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
  readonly done: number;
  readonly total?: number;
}

/** What every long job accepts. */
export interface JobOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Aborting rejects the job with the signal's reason and changes nothing. */
  readonly signal?: AbortSignal;
  /** Threads to use at most, the calling one included. Default: the machine's cores, up to 8. */
  readonly threads?: number;
}
