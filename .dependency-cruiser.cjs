/** Each folder of src/ and the folders that it may import. The small files directly in src/ are open to all. */
const foundations = ["linalg", "text", "terms", "thesaurus", "boilerplate", "model"];
const reading = [...foundations, "corpus"];
const features = ["search", "neighbours", "topics", "predict", "compare"];
const layers = {
  workers: [],
  text: [],
  linalg: ["workers"],
  terms: ["text", "linalg"],
  thesaurus: ["text", "linalg"],
  boilerplate: ["text", "terms"],
  sources: ["text", "linalg", "thesaurus", "workers"],
  outputs: ["linalg"],
  model: foundations,
  store: foundations,
  build: [...foundations, "sources", "store", "workers"],
  sync: [...foundations, "build", "sources", "store", "workers"],
  corpus: foundations,
  ...Object.fromEntries(features.map((folder) => [folder, reading])),
  site: [...reading, "search", "neighbours", "build", "sync", "store", "sources", "outputs", "workers"],
  mcp: ["corpus", "search", "sources"],
  export: [...reading, "topics", "predict", "compare", "sources", "outputs"],
  jobs: [...reading, ...features, "sync", "site", "export", "sources", "store", "workers"],
  tables: ["text", "linalg", "sources", "outputs", "workers"],
  explorer: ["corpus", "search", "topics"],
  cli: [
    ...reading,
    ...features,
    "sources",
    "build",
    "sync",
    "site",
    "export",
    "tables",
    "explorer",
    "mcp",
    "workers",
  ],
};

const rule = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    rule("no-cycles", {}, { circular: true }),
    rule("sql-stays-in-store", { pathNot: "^src/store/" }, { path: "better-sqlite3" }),
    rule(
      "public-face-on-top",
      { path: "^src/(?!cli/|explorer/|mcp/)[^/]+/" },
      { path: "^src/((latent-)?index|svd|tables)\\.ts" },
    ),
    rule(
      "numbers-need-no-sqlite",
      { path: "^src/(svd|tables)\\.ts" },
      { path: "^src/store/", reachable: true },
    ),
    // Not even through other files. src/search/tsconfig.json rules out Node's globals likewise.
    rule(
      "search-runs-in-a-browser",
      { path: "^src/(corpus|search|neighbours|predict|site)/", pathNot: "^src/site/writer/" },
      { pathNot: "^src/(?!store/|workers/)", reachable: true },
    ),
    ...Object.entries(layers).map(([folder, allowed]) =>
      rule(
        `${folder}-imports`,
        { path: `^src/${folder}/` },
        { path: "^src/[^/]+/", pathNot: `^src/(${[folder, ...allowed].join("|")})/` },
      ),
    ),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
