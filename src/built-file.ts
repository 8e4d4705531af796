/** Locates a file that the build puts in dist/. This module lies directly in src/ or in dist/. */
export function builtFile(path: string): URL {
  return new URL(`../dist/${path}`, import.meta.url);
}
