import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { latent, program, root, scratch, shell } from "../support/cli.js";
import { subjectDocuments } from "../support/corpora.js";

const read = (page) => readFileSync(join(root, page), "utf8");
const PAGES = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const blocks = (page, language) =>
  Array.from(read(page).matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g")), (match) => match[1]);

/** Runs a page's `latent` examples in a shell, and returns what they print. */
function runExamples(page, folder, chosen = /^/) {
  const script = blocks(page, "sh").filter((block) => block.startsWith("latent ") && chosen.test(block));
  const { status, stdout, stderr } = shell(folder, script.join(""));
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Runs the commands after each `$` of a page, and checks that they print the lines shown, apart from digits. */
function expectTranscripts(page, folder) {
  const steps = blocks(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1));
  const linesOf = (text) => text.replace(/[\d.]*\d/g, "0").split("\n");
  expect(steps).not.toEqual([]);
  for (const step of steps) {
    const [command] = step.split("\n");
    const { status, stdout } = shell(folder, `${command} 2>&1`);
    expect(status, stdout).toBe(0);
    const shown = linesOf(step).filter((line, at) => at > 0 && line !== "…");
    expect(linesOf(stdout), command).toEqual(expect.arrayContaining(shown));
  }
}

describe.skipIf(process.platform === "win32")("the examples", () => {
  test.each(["README.md", "docs/tutorial.md"])("of %s print what it shows", (page) => {
    const folder = scratch();
    cpSync(join(root, "corpora"), folder, { recursive: true });
    expectTranscripts(page, folder);
  });

  test("of the README run, and show a hit that shares no word with its query", () => {
    const folder = scratch();
    symlinkSync(join(root, "corpora"), join(folder, "corpora"));
    expect(runExamples("README.md", folder)).toMatch(/holds no word of the query; meaning from .*medicare/);
  });

  test("of the models run, and find a note by a word that only the model has", () => {
    const folder = scratch({
      "notes/ward.md": "The doctors at the hospital.",
      "notes/farm.md": "Wheat and corn prices for farmers.",
    });
    symlinkSync(join(root, "corpora"), join(folder, "corpora"));
    expect(runExamples("docs/models.md", folder)).toMatch(/ 1\. notes\/ward\.md/);
  });

  test("of the first recipes run", () => {
    const others = subjectDocuments(30);
    const folder = scratch({
      "notes/coffee.md": "# Coffee\n\nBrewing needs hot water.",
      "notes/tea.txt": "Tea needs hot water too.",
      "notes/scan.pdf": "not readable",
      "abstracts.csv": `\ufeffID;Title;Abstract;Year\r\n007;Infarcts;"A heart attack;\nand after";2019\r\n8;Old;A heart attack;1999\r\n9;Old;A heart attack;1999\r\n`,
      ...Object.fromEntries(
        others.map(({ id, text, metadata }) => [
          `posts/${id}.md`,
          `---\ntags: [${metadata.subject}]\n---\n${text}`,
        ]),
      ),
      "answers.csv": `id,region,theme,answer\n${subjectDocuments(90)
        .map(
          ({ text, metadata: { subject } }, i) =>
            `${90 - i},${subject === "sea" ? "coast" : "inland"},${i < 15 ? subject : ""},${text}`,
        )
        .join("\n")}`,
      "papers.csv": `id,abstract\n${[...others, others[4]].map(({ text }, i) => `p${i + 1},${text}`).join("\n")}`,
      "posts/drafts/unfinished.md": "ship ocean",
    });
    expect(
      runExamples("docs/recipes.md", folder, /^latent index (notes|abstracts|posts|answers|papers)/),
    ).toMatch(
      /1\. notes\/coffee\.md:1[^]*1\. notes\/tea\.txt[^]*1\. 007[^]*8 {2}Old\n {2}1\.000 {2}9 {2}Old[^]*By tags[^]*Stability[^]*By region[^]*coast \(30\)[^]*Accuracy 100[^]*p31 .*\np5 .*\n 1\. p(7|1[0369]|2[258]) /,
    );
    const [coded, themes] = ["coded.csv", "themes.csv"].map((name) =>
      readFileSync(join(folder, name), "utf8").trim().split("\n"),
    );
    expect([coded.length, coded[1].slice(0, 3), themes.length, themes[1]]).toEqual([
      91,
      "90,",
      76,
      expect.stringMatching(/^75,,[^,]+,sea,/),
    ]);
    const { related } = JSON.parse(readFileSync(join(folder, "related.json"), "utf8"));
    expect(Object.keys(related)).toHaveLength(30);
    expect(related["posts/sea-0.md"].map(({ id }) => id.slice(0, 9))).toEqual(Array(3).fill("posts/sea"));
  });

  const recipe = (start, files) => {
    const folder = scratch(files);
    symlinkSync(join(root, "corpora"), join(folder, "corpora"));
    const printed = runExamples("docs/recipes.md", folder, new RegExp(`^latent index ${start}`));
    return { printed, written: (name) => readFileSync(join(folder, name), "utf8") };
  };
  const csv = (header, rows) => [header, ...rows.map((cells) => cells.join())].join("\n");

  test("of the recipe for grading give the answers on the subject the high grade", () => {
    const gradeOf = ({ metadata }) => (metadata.subject === "sea" ? 5 : 1);
    const answers = subjectDocuments(90);
    const { written } = recipe("graded", {
      "graded.csv": csv(
        "id,answer,grade",
        answers.map((one, i) => [one.id, one.text, i < 60 ? gradeOf(one) : ""]),
      ),
      "model-answers.csv": csv(
        "a,b",
        answers.slice(1, 4).map(({ text }) => [text, answers[0].text]),
      ),
    });
    const column = (name, at) =>
      written(name)
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => Number(line.split(",").at(at)));
    expect(column("grades.csv", -2).map((grade) => grade > 3)).toEqual(
      answers.slice(60).map((one) => gradeOf(one) > 3),
    );
    const [food, sky, sea] = column("likeness.csv", -1);
    expect(sea).toBeGreaterThan(Math.max(food, sky));
  });

  test("of the recipe for monthly topics put the new month into the old topics", () => {
    const month = (name, documents) =>
      csv(
        "id,date,text",
        documents.map(({ id, text }) => [id, `${name}-1${id.at(-1)}`, text]),
      );
    const all = subjectDocuments(150).filter(({ id }, i) => i > 10 || id.startsWith("sea"));
    const { printed, written } = recipe("tickets", {
      "tickets/january.csv": month("2026-01", all.slice(0, -60)),
      "tickets/february.csv": month("2026-02", all.slice(-60)),
    });
    expect(printed).toMatch(/ 1\. sea-90[^]*20 documents in all/);
    expect(written("monthly.html")).toMatch(
      /<th>1\. Shipping<[^]*2026-02<\/td><td>60<\/td><td>0<\/td><td>33% /,
    );
  });

  test("of the recipe for two languages find German documents by an English word", () => {
    const german = (text) => text.replace(/[a-z]+/g, (word) => `ge${[...word].reverse().join("")}`);
    const all = subjectDocuments(120);
    const { printed } = recipe("parallel", {
      "parallel.csv": csv(
        "english,german",
        all.slice(0, 90).map(({ text }) => [text, german(text)]),
      ),
      "german.csv": csv(
        "id,text",
        all.slice(90).map(({ id, text }) => [id, german(text)]),
      ),
    });
    expect(printed.match(/(?<=^ [1-3]\. )[a-z]+/gm)).toEqual(["sea", "sea", "sea"]);
  });

  test("of the first paper give that paper's figures", () => {
    const { printed } = recipe("corpora/nine", {});
    const { terms, singularValues } = JSON.parse(printed.match(/^\{.*/m)[0]);
    expect([terms, singularValues.map((value) => value.toFixed(2)).join(" ")]).toEqual([
      12,
      "3.34 2.54 2.35 1.64 1.50 1.31 0.85 0.56 0.36",
    ]);
    expect(printed.match(/\b[cm]\d(?= +0\.9)/g).sort()).toEqual(["c1", "c2", "c3", "c4", "c5"]);
    expect(printed).toMatch(/0\.888 .* human {2}\| {2}user/);
  });

  test.each(
    ["README.md", "docs/library.md", "docs/comparing.md"].flatMap((page) =>
      blocks(page, "js").map((code) => [page, code]),
    ),
  )("in JavaScript run: %s", (_, code) => {
    expect(program(code)).toMatch(/score|worstResidual/);
  });
});

/** The text of a page under each of its second-level headings, and before the first under "". */
const sections = (page) =>
  Object.fromEntries(
    `\n${read(page)}`.split(/^## /m).map((text) => [text.slice(0, text.indexOf("\n")), text]),
  );

/** A command's own section, after what the page says of all its commands. */
function sectionsOf(name) {
  const [commands, tables] = [sections("docs/commands.md"), sections("docs/tables.md")];
  const own = {
    pca: read("docs/pca.md") + tables.Outputs,
    fa: read("docs/factors.md") + tables.Outputs,
    svd: tables["The SVD"],
  }[name];
  return own ? sections("docs/table-input.md")[""] + own : commands[""] + commands[`latent ${name}`];
}

const visible = (parent) =>
  parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => parent.commands.includes(command));

describe.each(visible(createProgram()).map((command) => [command.name(), command]))(
  "latent %s",
  (name, command) => {
    test("has all its flags in its own section of the manual", () => {
      expect(read("docs/commands.md")).toMatch(new RegExp(`^## .*latent ${name}\\b`, "m"));
      const documented = sectionsOf(name).match(/(?<![\w-])--?[a-z][\w-]*/g);
      const flags = command.options.map(({ long, short }) => long ?? short);
      expect(flags.filter((flag) => !documented.includes(flag))).toEqual([]);
    });

    test("has examples in its help", () => {
      expect(latent(root, [name, "--help"]).stdout).toMatch(
        new RegExp(`--json[^]*Examples:\n {2}latent ${name}`),
      );
    });
  },
);

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("%s is in the README's table", (page) => {
  expect(page === "README.md" || read("README.md").includes(`(${page})`)).toBe(true);
});

test.each([...PAGES, "CONTRIBUTING.md", "CHANGELOG.md"])("the links of %s lead somewhere", (page) => {
  const links = Array.from(read(page).matchAll(/\]\((?!https?:)([^)]+)/g), (match) => match[1]);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
