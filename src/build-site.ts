import type * as Folder from "./site/writer/folder.js";

/**
 * Indexes the HTML and PDF files of a built site, and writes its search into `search` inside it. It leaves no index behind.
 *
 * @example
 * const { html } = await buildSite("public"); // the two lines to add to each page
 */
export const buildSite: typeof Folder.buildSite = async (folder, options) =>
  (await import("./site/writer/folder.js")).buildSite(folder, options);
