import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Engine } from "../../src/site/engine.js";
import { naturalStemmer } from "../../src/text/natural.js";
import { subjectDocuments } from "../support/corpora.js";

/** A page on each of 30 documents, and a long one with a section on each subject. */
export function sitePages(folder: string, head = "") {
  const documents = subjectDocuments(30);
  const page = (title, body) =>
    `<!doctype html><html lang="en"><title>${title}</title>${head}<main>${body}</main>`;
  const sections = ["sea", "food", "sky"].map((subject, at) => {
    const own = documents.filter(({ metadata }) => metadata.subject === subject);
    const paragraphs = Array(8)
      .fill(own)
      .flat()
      .map(
        ({ text }, i) =>
          `<p>${text
            .split(" ")
            .toSorted((a, b) => (a[i % 3] < b[i % 3] ? 1 : -1))
            .join(" ")}.</p>`,
      );
    return `<h2 id="part ${at}">On ${subject}</h2>${paragraphs.join("")}<p>Finally the ${["albatross", "saffron", "quasar"][at]} came.</p>`;
  });
  return {
    ...Object.fromEntries(
      documents.map(({ id, text }) => [`${folder}/pages/${id}.html`, page(`Page ${id}`, `<p>${text}</p>`)]),
    ),
    [`${folder}/long read.html`]: page("Almanac", sections.join("")),
  };
}

/** An export's search, without a browser. `fetched` lists the files that it has asked for. */
export function engineOf(out: string) {
  const { data } = JSON.parse(readFileSync(join(out, "latent.json"), "utf8"));
  const fetched: string[] = [];
  const fetch = async (name: string) => (fetched.push(name), gunzipSync(readFileSync(join(out, data, name))));
  const engine = new Engine(fetch, naturalStemmer, async () => undefined);
  return {
    fetched,
    engine,
    search: async (query: string, options = {}) => (await engine.search(query, options))!,
  };
}

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .sort();

/** All that an export says, unpacked. */
export const contentOf = (out: string) =>
  filesIn(out)
    .map((name) =>
      name.endsWith(".bin") ? gunzipSync(readFileSync(join(out, name))) : readFileSync(join(out, name)),
    )
    .join("\n");
