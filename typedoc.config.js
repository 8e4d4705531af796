// TypeDoc makes the API reference from the doc comments, and fails if a public name has none.
export default {
  name: "Latent",
  // The built declarations have no private fields, whose types would otherwise count as public.
  entryPoints: ["dist/index.d.ts"],
  tsconfig: "scripts/tsconfig.reference.json",
  // The plugin adds the types of options and results that the package does not export by name.
  plugin: ["typedoc-plugin-missing-exports"],
  internalModule: "Supporting types",
  excludeExternals: true,
  // The solver also accepts Latent's own matrix operators, which are not public.
  externalPattern: ["**/node_modules/**", "**/linalg/matrix/operator.d.ts"],
  readme: "none",
  disableSources: true,
  groupOrder: ["Classes", "Functions", "*"],
  sort: ["kind", "source-order"],
  out: "reference",
  validation: { notDocumented: true, notExported: false },
  treatWarningsAsErrors: true,
};
