/** Each folder of src/ and the folders that it may import. The small files directly in src/ are open to all. */
const foundations = ["linalg", "text", "terms", "thesaurus", "model"];
const layers = {
  workers: [],
  text: [],
  linalg: ["workers"],
  terms: ["text", "linalg"],
  thesaurus: ["text", "linalg"],
  sources: ["text", "linalg", "thesaurus", "workers"],
  outputs: ["linalg"],
  model: ["linalg", "text", "terms", "thesaurus"],
  store: foundations,
  indexing: [...foundations, "sources", "store", "workers"],
  spark: [...foundations, "indexing", "sources", "workers"],
  search: foundations,
  topics: [...foundations, "search"],
  site: [...foundations, "search"],
  mcp: ["search"],
  export: [...foundations, "indexing", "search", "site", "sources", "topics", "outputs"],
  tables: ["text", "linalg", "sources", "outputs", "workers"],
  explorer: ["linalg", "search", "workers"],
  cli: [
    ...foundations,
    "sources",
    "indexing",
    "search",
    "topics",
    "export",
    "tables",
    "explorer",
    "mcp",
    "spark",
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
      { path: "^src/(latent-)?index\\.ts" },
    ),
    // Not even through other files. src/search/tsconfig.json rules out Node's globals likewise.
    rule(
      "search-runs-in-a-browser",
      { path: "^src/(search|site)/" },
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
