import { existsSync } from "node:fs";
import { LatentError } from "./errors.js";

let isInPlace = false;

/**
 * Returns the URL of a file that the build puts in dist/. This module must be directly in src/ or dist/; if a
 * bundler has moved it, the function throws NOT_INSTALLED.
 */
export function builtFile(path: string): URL {
  // A CommonJS bundle has no `import.meta.url`.
  isInPlace ||= Boolean(import.meta.url) && existsSync(new URL("../dist/kernels.wasm", import.meta.url));
  if (isInPlace) return new URL(`../dist/${path}`, import.meta.url);
  throw new LatentError(
    "NOT_INSTALLED",
    'Latent cannot find its own files, so it has probably been bundled. Keep it out of the bundle (esbuild: --external:latent-lsa; Next.js: serverExternalPackages: ["latent-lsa"]), and install it beside the result.',
  );
}
