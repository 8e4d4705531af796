import type * as Folder from "./site/writer/folder.js";

/**
 * Indexes the HTML and PDF files of a built website, and writes the files for its search into the folder
 * `search` inside it. No index file is left behind. This is what `latent site` does.
 *
 * @example
 * ```js
 * import { buildSite } from "latent-lsa";
 *
 * const { html } = await buildSite("public");
 * console.log(html); // These are the two lines to add to each page.
 * ```
 */
export const buildSite: typeof Folder.buildSite = async (folder, options) =>
  (await import("./site/writer/folder.js")).buildSite(folder, options);
