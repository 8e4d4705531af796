/** Each folder of src/ and the folders that it may import. Files directly in src/ and workers/ are open to all. */
const mathematics = ["kernels", "matrix", "svd", "text", "terms", "stats", "query", "topics"];
const layers = {
  workers: [],
  kernels: [],
  matrix: ["kernels"],
  svd: ["matrix", "kernels"],
  text: [],
  terms: ["text", "matrix", "kernels"],
  stats: ["svd", "matrix"],
  query: ["terms", "text", "matrix", "kernels"],
  topics: ["stats", "matrix", "kernels"],
  sources: ["text"],
  outputs: [],
  store: [],
  api: [...mathematics, "sources", "outputs", "store"],
  charts: [],
  explorer: ["api", "charts"],
  cli: ["api", "text", "charts", "explorer"],
};

/** Folders whose types, but not whose code, a folder may use. */
const typesOnly = {
  sources: ["matrix"],
  outputs: ["matrix"],
  store: mathematics,
  charts: ["api"],
};

const outside = (folder, allowed) => ({
  path: "^src/[^/]+/",
  pathNot: `^src/(${[folder, "workers", ...allowed].join("|")})/`,
});

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "sql-stays-in-store",
      severity: "error",
      from: { pathNot: "^src/store/" },
      to: { path: "better-sqlite3" },
    },
    ...Object.entries(layers).flatMap(([folder, allowed]) => [
      {
        name: `${folder}-imports`,
        severity: "error",
        from: { path: `^src/${folder}/` },
        to: { ...outside(folder, allowed), dependencyTypesNot: ["type-only"] },
      },
      {
        name: `${folder}-type-imports`,
        severity: "error",
        from: { path: `^src/${folder}/` },
        to: outside(folder, [...allowed, ...(typesOnly[folder] ?? [])]),
      },
    ]),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
