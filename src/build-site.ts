import type { BuildSiteOptions } from "./site/writer/folder.js";
import type { SiteReport } from "./site/writer/publish.js";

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
 *
 * @param folder - The folder that the site's generator has written, such as `public`.
 * @param options - Where to write the search, and which pages and fields to publish.
 * @returns The size of the search, and the HTML to add to each page.
 * @throws A `LatentError` with the code `INVALID_OPTION` if `folder` is not a folder or an option is invalid,
 * `INVALID_INPUT` if a page still has front matter, `EMPTY_CORPUS` if there is no page to search,
 * `UNKNOWN_FIELD` if no page has one of `fields`, `LIMIT_EXCEEDED` above 100,000 passages, or `UNWRITABLE` if
 * the output cannot be written.
 */
export async function buildSite(folder: string, options?: BuildSiteOptions): Promise<SiteReport> {
  const writer = await import("./site/writer/folder.js");
  return writer.buildSite(folder, options);
}
