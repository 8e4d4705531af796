// Titles, headings and places: how a file is found, and where its hit points.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { latent, latentJson, scratch } from "../support/cli.js";
import { codeOf, ids, indexOf, openIndex, subjectDocuments } from "../support/corpora.js";

async function folderIndex(files) {
  const folder = scratch(files);
  const index = await openIndex(join(folder, "latent.db"));
  await index.sync(folder);
  return index;
}

const filler = (count, seed = 1) =>
  subjectDocuments(count, seed)
    .map(({ text }) => `${text}.`)
    .join("\n\n");
const page = (title, body) => `<title>${title} — Acme Manual</title><body>${body}</body>`;
const SITE = {
  "site/a.html": page("5.6. Backup Policy", `<p>${filler(10)}</p>`),
  "site/b.html": page("Backup Policy Notes", "<p>The backup policy, the backup policy.</p>"),
  "site/c.html": page("Policy for Backup", "<p>backup policy</p>"),
  "site/d.html": page("Acme", "<p>About us.</p>"),
  "log.md": "# Monday\n\nThe backup policy is fine. A backup policy! Acme, Acme.",
};

describe.each(["hybrid", "keyword"])("in %s mode", (mode) => {
  test.each([
    ["backup policy", "a"],
    ["5.6. Backup Policy", "a"],
    ["bakcup policy", "a"],
    ["policy for backup", "c"],
    ["acme", "d"],
  ])("the title %s comes first, without its number and its site's name", async (query, name) => {
    expect((await folderIndex(SITE)).search(query, { mode }).hits[0].id).toBe(`site/${name}.html`);
  });

  test("a word in a title beats one in a heading, and that one in the body", async () => {
    const index = await folderIndex({
      "a.md": "# One two\n\n## Three four\n\nquokka five",
      "b.md": "# One two\n\n## Three quokka\n\nfour five",
      "c.md": "---\ntitle: Quokka\n---\n## One two\n\nthree four five six seven",
    });
    expect(ids(index.search("quokka wombat", { mode }))).toEqual(["c.md", "b.md", "a.md"]);
  });
});

test("a hit's title loses a suffix that a whole site shares, and keeps one that a few notes share", async () => {
  const notes = Object.fromEntries(
    "abcdefgh".split("").map((name, i) => [`${name}.md`, `# Song ${name}${i < 3 ? " - Live" : ""}`]),
  );
  const index = await folderIndex({ ...SITE, ...notes });
  expect(index.search("about us").hits[0].title).toBe("Acme");
  expect(index.search("song b live").hits[0].title).toBe("Song b - Live");
  expect(index.show("site/d.html").title).toBe("Acme — Acme Manual");
});

test("the file's name, aliases, tags, keywords and description are searched, and make no copy differ", async () => {
  const body = "# Method\n\nLayer the sheets and bake them.";
  const index = await folderIndex({
    "Lasagne.md": `---\nAliases: [pasta al forno]\ntags: [italian, 1987]\nauthor: Okonkwo\n---\n${body}`,
    "copy.md": body,
    "talk.md": "# Talk\n\nLasagne, lasagne and pasta al forno.",
    "soup/index.html":
      '<meta name="keywords" content="broth"><meta name="description" content="A warming starter">Boil.',
  });
  const first = (query) => index.search(query, { exact: true }).hits[0]?.id;
  expect(["lasagne", "pasta al forno", "italian", "1987", '"al forno" layer'].map(first)).toEqual(
    Array(5).fill("Lasagne.md"),
  );
  expect(["broth", "starter", "soup"].map(first)).toEqual(Array(3).fill("soup/index.html"));
  expect([first("okonkwo"), ids(index.search("sheets -italian"))[0]]).toEqual([undefined, "copy.md"]);
  for (const query of ['"al forno" layer', "italian"])
    expect(index.search(query).hits[0]).toMatchObject({
      snippet: expect.stringMatching(/^(pasta al forno|italian) · /),
      byMeaning: false,
    });
  expect((await index.related()).related["copy.md"][0]).toMatchObject({ id: "Lasagne.md", score: 1 });
});

test("a site's banner is no heading, a section is no title, and a name may hold #", async () => {
  const banner = (name) => page(name, `<h1 id="top">Acme Manual</h1><p>Home</p><h1 id="own">${name}</h1>`);
  const index = await folderIndex({
    ...Object.fromEntries(["Acme One", "Acme Two", "Acme Six"].map((name) => [`${name}.html`, banner(name)])),
    "C# plan.md": "Intro\n\n## Watering\n\nTomatoes\n\n## Harvest",
  });
  expect(index.search("acme two").hits[0]).toMatchObject({ heading: "Acme Two", anchor: "own" });
  expect(index.show("C# plan.md:5")).toMatchObject({ title: "C# plan", heading: "Watering" });
});

test("a quoted phrase's hit is a passage that holds it, wherever it stands", async () => {
  const decoy = "The zebra was striped, the quokka small; a zebra and a quokka, quokka and zebra.";
  const words = filler(80).split(" ");
  const law = fc.asyncProperty(fc.nat(words.length), async (at) => {
    const text = [decoy, ...words.slice(0, at), "the zebra of\nthe quokka", ...words.slice(at)].join(" ");
    const index = await folderIndex({ "long.txt": text });
    const [hit, ...others] = index.search('"zebra of the quokka"', { passages: 5 }).hits;
    expect([hit.snippet, others]).toEqual([expect.stringContaining("zebra of the quokka"), []]);
    expect(index.show(hit.id, { start: hit.start, end: hit.end }).text).toContain("zebra of\nthe quokka");
  });
  // Some of these straddle the end of the first passage.
  const examples = Array.from({ length: 12 }, (_, i): [number] => [205 + 3 * i]);
  await fc.assert(law, { seed: 1, numRuns: 20, examples });
});

test.each(["hybrid", "semantic", "keyword"])(
  "scores in %s mode lie between 0 and 1, and fall",
  async (mode) => {
    const documents = subjectDocuments(300).map((document, i) => ({
      ...document,
      title: document.text.split(" ", 1 + (i % 2)).join(" "),
    }));
    const index = await indexOf(documents);
    for (const query of [
      "ship",
      "ship ocean",
      "the",
      '"oven" flour -sugar',
      "pla*",
      "1999",
      documents[0].text,
    ]) {
      const scores = index.search(query, { mode, limit: 300 }).hits.map(({ score }) => score);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      expect(scores.filter((score) => !(score > 0 && score <= 1))).toEqual([]);
    }
  },
);

describe("a long file", () => {
  const MANUAL = {
    "docs/guide.md": `# Guide\n\n${filler(40)}\n\n## Feeding\n\nA quokka eats leaves.\n\n${filler(40, 2)}\n\n## Sleep\n\nThe quokka sleeps.`,
    "docs/api.html": `<h1>API</h1><section id="pets"><h2>Pets<a href="#pets">¶</a></h2><p>${filler(40)}</p>
      <div class="note"><h3>Note</h3><p>Mind the step.</p></div><p>A wombat digs.</p>
      <dl><dt id="pets.feed">feed_all()</dt><dd>Gives hay.</dd></dl><p>A numbat hunts.</p></section>`,
  };

  test.each([
    ["quokka leaves", { id: "docs/guide.md", heading: "Feeding", line: 85 }],
    ["wombat", { id: "docs/api.html", heading: "Pets", anchor: "pets" }],
    ["step", { heading: "Note", anchor: "pets" }],
    ["hay", { heading: "feed_all()", anchor: "pets.feed" }],
    ["numbat", { heading: "Pets", anchor: "pets" }],
  ])("places %s under its heading", async (query, place) => {
    expect((await folderIndex(MANUAL)).search(query).hits[0]).toMatchObject(place);
  });

  test("lands on the rest of the query when its title holds a part", async () => {
    const { hits } = (await folderIndex(MANUAL)).search("guide sleeps", { passages: 2, mode: "keyword" });
    expect(hits.map(({ heading }) => heading)).toEqual(["Sleep", "Guide"]);
  });

  test("gives several hits when it is asked to", async () => {
    const index = await folderIndex(MANUAL);
    const headings = (passages) =>
      index.search("quokka", { passages, mode: "keyword" }).hits.map(({ heading }) => heading);
    expect([headings(1).length, headings(3).sort()]).toEqual([1, ["Feeding", "Sleep"]]);
  });

  test("shows one passage, by line, anchor or offsets", async () => {
    const index = await folderIndex(MANUAL);
    const [{ id, line, start, end }] = index.search("quokka leaves").hits;
    const passage = { text: index.show(id).text.slice(start, end), start, end };
    expect(passage.text.length).toBeLessThan(3000);
    for (const shown of [index.show(`${id}:${line}`), index.show(id, { start, end })])
      expect(shown).toMatchObject(passage);
    expect(index.show("docs/api.html#pets.feed").text).toContain("Gives hay.");
    for (const name of [`${id}:9999`, `${id}:0`, `${id}#nowhere`])
      expect(codeOf(() => index.show(name))).toBe("INVALID_OPTION");
  });

  test("has a path that opens from the working directory, and that show takes", () => {
    const folder = scratch({ ...MANUAL, "elsewhere/.keep": "" });
    latentJson(folder, ["index", "docs", "--prefix", "m:"]);
    const [here, db] = [join(folder, "elsewhere"), ["--db", "../latent.db"]];
    const [{ path, line }] = latentJson(here, ["search", "quokka", "leaves", ...db]).hits;
    expect(readFileSync(join(here, path), "utf8").split("\n")[line - 1]).toBe("A quokka eats leaves.");
    expect(latent(here, ["search", "quokka", "leaves", ...db]).stdout).toContain(
      `${path}:${line}  Guide › Feeding`,
    );
    expect(latent(here, ["show", `${path}:${line}`, ...db]).stdout).toContain("A quokka eats leaves.");
  });
});

test("the command takes a flag as text if the index has it, says how it read the query, and marks by kind", () => {
  const notes = Object.fromEntries(subjectDocuments(60).map(({ id, text }) => [`n/${id}.txt`, text]));
  const folder = scratch({ ...notes, "n/git.md": "Run git log -p, or git push --force.\n" });
  latentJson(folder, ["index", "n"]);
  for (const words of [["git", "log", "-p"], ["--force"], ["push --force"], ["git log -x"]])
    expect(latentJson(folder, ["search", ...words]).hits[0].id).toBe("n/git.md");
  expect(latent(folder, ["search", "git", "--limt", "3"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--limt"),
  });
  const { stdout, stderr } = latent(folder, ["search", "harbuor", "-oven", "-n", "60"]);
  expect(stderr).toMatch(/harbour in place of harbuor[^]*hold: oven/);
  expect(stdout).toMatch(/\*harbour\*[^]*~\w+~/);
  expect(latent(folder, ["search", "git", "--where", "title=gti"]).stderr).toMatch(
    /No document meets title=gti.*: git/,
  );
});
