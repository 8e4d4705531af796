import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { file } from "./support.js";

const read = async (name: string, content: string) => (await readDocument(file(name, content), {}))!;

/** Each pair is a line as it is typed, and as it is read. */
async function expectLines(name: string, lines: string[][]) {
  const content = await read(name, lines.map(([typed]) => typed).join("\n"));
  const shown = content.text.split("\n").map((line) => line.replace(/\s+/g, " ").trim());
  expect(shown).toEqual(lines.map(([, words = ""]) => words));
  return { ...content, headings: content.outline.map(({ start, end }) => content.text.slice(start, end)) };
}

test("Org gives its title, its fields and its words", async () => {
  const note = await expectLines("20240105.org", [
    [":PROPERTIES:"],
    [":ID: 5f1c"],
    [':ROAM_ALIASES: "Water butt" Barrel'],
    [":END:"],
    ["#+TITLE: The /rain/ barrel"],
    ["#+filetags: :garden:diy:"],
    ["#+date: <2024-01-05 Fri 09:30>"],
    ["#+startup: overview"],
    ["# a comment"],
    ["* TODO [#A] Fix the *tap*   :urgent:", "TODO Fix the tap"],
    ["SCHEDULED: <2024-01-06 Sat>"],
    [":LOGBOOK:"],
    ["- State DONE"],
    [":END:"],
    [
      "See [[id:77][the hose]] and [[file:20230101120000-gutters.org][this]], not",
      "See the hose and this, not",
    ],
    [
      "+lead+ =a_*b*_c= pipes[fn:1] in /usr/bin, at $\\frac{\\alpha}{2}$.",
      "~~lead~~ a_*b*_c pipes in /usr/bin, at α / 2. → gutters",
    ],
    [""],
    ["- [X] washer", "[✓] washer"],
    ["- [ ] spigot", "[ ] spigot"],
    ["| a | b |", "a b"],
    ["|---+---|"],
    ["#+begin_src sh :results none"],
    ["# echo *x*", "# echo *x*"],
    ["#+end_src"],
    ["#+begin_comment"],
    ["unsaid"],
    ["#+end_comment"],
    ["* COMMENT Later"],
    ["** Inside"],
    ["unsaid"],
    ["* Unclosed", "Unclosed"],
    [":note:", ":note:"],
    ["still text", "still text"],
  ]);
  expect(note).toMatchObject({ title: "The rain barrel", headings: ["TODO Fix the tap", "Unclosed"] });
  expect(note.metadata).toEqual({
    id: "5f1c",
    aliases: ["Water butt", "Barrel"],
    tags: ["garden", "diy", "urgent"],
    date: "2024-01-05 09:30",
  });
});

test("reStructuredText gives its title, its fields and its words", async () => {
  const note = await expectLines("a.rst", [
    [".. _top:"],
    [""],
    ["======"],
    ["Tides", "Tides"],
    ["======"],
    [""],
    [":Author: Royal Society"],
    [":tags: sea, moon"],
    [""],
    [".. a comment"],
    ["   that goes on"],
    [""],
    [
      "The *spring* tide [1]_, see :ref:`the moon <moon-label>`, `charts",
      "The spring tide, see the moon, charts",
    ],
    ["<https://x.test>`_, :func:`~plot`, ``a*b*`` and :math:`\\sqrt{\\pi}`::", ", plot, a*b* and π:"],
    [""],
    ["    plot(*args*)", "plot(*args*)"],
    [""],
    ["Neaps", "Neaps"],
    ["-----"],
    [".. note:: They are small.", "They are small."],
    ["   :class: tip"],
    [""],
    ["   * Twice a month", "Twice a month"],
    [""],
    [".. toctree::"],
    [""],
    ["   other/page"],
    [".. code-block:: python"],
    ["   :linenos:"],
    [""],
    ["   x = `y`", "x = `y`"],
    [".. [1] A footnote.", "A footnote."],
  ]);
  expect(note).toMatchObject({ title: "Tides", headings: ["Tides", "Neaps"] });
  expect(note.metadata).toEqual({ author: "Royal Society", tags: ["sea", "moon"] });
});

test("AsciiDoc gives its title, its fields and its words", async () => {
  const note = await expectLines("a.adoc", [
    ["// a comment"],
    ["= The _Harbour_ Guide", "The Harbour Guide"],
    ["Port Office <office@x.test>", "Port Office <office@x.test>"],
    ["v1.2, 2024-03-01", "v1.2, 2024-03-01"],
    [":keywords: ships, tides"],
    [":toc: left"],
    [":port: Leith"],
    [""],
    ["[[berths]]"],
    ["== Berths", "Berths"],
    [
      "In *{port}*, see https://x.test[the chart], <<fees,the fees>> and `a_b_`.",
      "In Leith, see the chart, the fees and a_b_.",
    ],
    [
      "[.line-through]#Free# for stem:[\\sqrt{4}] days.footnote:[In winter.]",
      "~~Free~~ for 4 days. (In winter.)",
    ],
    ["////"],
    ["unsaid"],
    ["////"],
    ["* [x] moor", "[✓] moor"],
    ["[source,sh]"],
    ["----"],
    ["// *kept*", "// *kept*"],
    ["----"],
    ["image::quay.png[A quay,300]", "A quay"],
    ["|==="],
    ["|Berth 2+|Depth", "Berth Depth"],
    ["|==="],
  ]);
  expect(note).toMatchObject({ title: "The Harbour Guide", headings: ["The Harbour Guide", "Berths"] });
  expect(note.metadata).toEqual({ author: "Port Office", date: "2024-03-01", keywords: ["ships", "tides"] });
});

test("LaTeX gives its title, its fields and its words", async () => {
  const paper = await expectLines("a.tex", [
    ["\\documentclass[11pt]{article}"],
    ["\\newcommand{\\method}{\\textsc{Tidal}}"],
    ["\\title{On \\method{}\\thanks{Funded.} and Poincar\\'e}"],
    ['\\author{E. Schr\\"odinger\\\\Vienna \\and P. Erd\\H{o}s}'],
    ["\\Abstract{We sum waves.}", "We sum waves."],
    ["\\begin{document}\\maketitle"],
    ["\\section[Short]{The \\emph{long} way}\\label{sec:way}", "The long way"],
    ["It rose 5\\% % unsaid", "It rose 5%"],
    [
      "as \\method shows~\\citep[p.~2]{key} for CO$_2$\\footnote{At sea.}",
      "as Tidal shows for CO2 (At sea.)",
    ],
    ["\\begin{equation}\\label{e}"],
    ["\\mathbf{x} \\leq \\lfloor \\alpha \\rfloor", "x ≤ α"],
    ["\\end{equation}"],
    ["\\begin{figure}[htbp]\\includegraphics[width=2cm]{plot.png}"],
    ["\\caption{A \\href{https://x.test/a%20b}{chart}}\\end{figure}", "A chart"],
    ["\\begin{tabular}{l|r} a & b \\\\[2pt] \\hline \\end{tabular}", "a b"],
    ["\\begin{verbatim}"],
    ["50% of \\x{$y} --z ~", "50% of \\x{$y} --z ~"],
    ["\\end{verbatim}"],
    ["\\iffalse unsaid \\fi \\item[Neap] tide", "Neap tide"],
    ["\\end{document}"],
    ["unsaid"],
  ]);
  expect(paper).toMatchObject({ title: "On Tidal and Poincaré", headings: ["The long way"] });
  expect(paper.metadata).toEqual({ author: ["E. Schrödinger", "P. Erdős"] });
});

test.each([
  ["a.org", "A claim[fn::See \\alpha.] stands.", "A claim (See α.) stands."],
  [
    "a.tex",
    '\\epigraph{Know it}{Anon} \\texorpdfstring{$k$}{k} \\only<2->{later} \\SI{5}{\\metre} \\"a\\"a',
    "Know it Anon k later 5 metre ää",
  ],
  ["a.tex", "\\SweaveOpts{eps=FALSE}\\cmidrule(lr){1-2}\\raisebox{1ex}[0pt]{Force}", "Force"],
  ["a.rst", "The |p|\n\n.. |p| replace:: falcon", "The falcon"],
  ["a.adoc", "= On {p}\n:p: tides\n\n[quote, Proverb]\nTime waits.", "On tides Proverb: Time waits."],
  [
    "a.md",
    "- Pay [due:: soon] `[a:: b]`\n  SCHEDULED: <2024-01-05 Fri>\n- {{embed [[Bills]]}} ^^now^^\n\n> [!warning]- Mind",
    "Pay soon [a:: b] Bills now Mind",
  ],
])("%s: %j", async (name, content, words) => {
  expect((await read(name, content)).text.replace(/\s+/g, " ").trim()).toBe(words);
});

describe("a vault's Markdown", () => {
  test("keeps the meaning of Obsidian's syntax", async () => {
    const note = await expectLines("Trip.md", [
      ["---"],
      ["Tags: plans"],
      ["---"],
      [
        "Budget #travel #work/2024, not #1, C# or `#code`.",
        "Budget #travel #work/2024, not #1, C# or #code.",
      ],
      [""],
      ["Ask [[lists/Packing list|the list]] and", "Ask the list and"],
      ["[the host](Hotel%20Lisboa.md) ==first== %%unsaid%%", "the host first → Packing list, Hotel Lisboa"],
      [""],
      ["![[Pasted image 20240101.png|300]] [[Trains#Night]] [[Trains|trains]]", "Trains › Night trains"],
      [""],
      ["- [x] flights", "[✓] flights"],
      ["- [ ] ~~palace~~ hostel, if a == b", "[ ] ~~palace~~ hostel, if a == b"],
      [""],
      ["%%"],
      ["unsaid #secret"],
      [""],
      ["%%"],
      [
        "It costs $5 or $6 in $HOME/$USER, and $\\mathbb{R}^n$ or \\(\\beta_1\\).",
        "It costs $5 or $6 in $HOME/$USER, and R n or β 1.",
      ],
      ["$$"],
      ["\\frac{a}{b}", "a / b"],
      [""],
      ["- \\sqrt{c}", "- c"],
      ["$$"],
    ]);
    expect(note.metadata).toEqual({ Tags: ["plans", "travel", "work/2024"] });
  });

  test("takes Logseq's properties as metadata", async () => {
    const note = await expectLines("page.md", [
      ["title:: Rain barrel"],
      ["tags:: garden, [[home repair]]"],
      ["author:: [[Water Board]]", "Water Board"],
      [""],
      ["- Fix it #[[next week]]", "Fix it #next week"],
      ["  id:: 6595a1b2-0000-4000-8000-123456789abc"],
      ["  collapsed:: true"],
      ["  status:: waiting", "waiting"],
      ["  :LOGBOOK:"],
      ["  CLOCK: [2024-01-05 Fri 09:30]"],
      ["  :END:"],
      ["\t- As in ((6595a1b2-0000-4000-8000-123456789abc)) std::vector", "As in std::vector"],
    ]);
    expect([note.title, note.metadata]).toEqual([
      "Rain barrel",
      { tags: ["garden", "home repair", "next week"], author: "Water Board", status: "waiting" },
    ]);
  });
});

test("a page keeps the meaning of struck text, task boxes and formulas", async () => {
  const page =
    "<p>At <del>the <b>old</b></del><del> palace</del> a hostel<li><input type=checkbox checked disabled> paid" +
    "<p>\\(\\frac{a}{b} &lt; \\pi\\) <code>\\(\\pi\\)</code>";
  expect((await read("a.html", page)).text).toBe(
    "At ~~the old palace~~ a hostel\n[✓] paid\n\na / b < π \\(\\pi\\)",
  );
});

const SIGNS =
  "word|other| | |\n|\n|\n\n|*|**|_|=|~|+|`|``|[|]|[[|]]|{|}|$|$$|\\|\\[|\\]|%|%%|#|::|:|<<|>>|..|----|====|* |:END:|:X:|#+begin_src|#+end_src|.. note::|\\section|\\begin{x}|\\title|\\footnote|\\verb|\\'".split(
    "|",
  );

describe.each(["md", "org", "rst", "adoc", "tex"])("any .%s file", (extension) => {
  test("keeps its number of lines, and has its headings in order inside its text", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...SIGNS), { maxLength: 60, size: "max" }),
        async (pieces) => {
          const source = `x${pieces.join("")}`;
          const { text, outline } = await read(`a.${extension}`, source);
          expect(text.split("\n").length).toBe(source.split("\n").length);
          const bounds = [0, ...outline.flatMap(({ start, end }) => [start, end]), text.length];
          expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});
