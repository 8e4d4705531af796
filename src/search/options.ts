// The choices and defaults of a search.

export const MODES = ["hybrid", "semantic", "keyword"] as const;
export type Mode = (typeof MODES)[number];
export const DEFAULT_MODE: Mode = "hybrid";
