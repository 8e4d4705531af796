import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2430; background: #fff; max-width: 1160px; margin: 2rem auto; padding: 0 1.25rem; }
h1 { font-size: 1.6rem; margin: 0 0 .5rem; overflow-wrap: anywhere; }
h2 { font-size: 1.05rem; margin: 0; }
p { margin: .2rem 0; overflow-wrap: anywhere; }
.note { border-left: 3px solid #d99a00; background: #fff8e6; padding: .2rem .6rem; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 480px), 1fr)); gap: 2rem; margin-top: 2rem; }
section { min-width: 0; overflow-x: auto; }
section > p { color: #566070; font-size: .88rem; margin-bottom: .6rem; }
figure { margin: 0; }
svg { font-size: 12px; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .9rem; }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #e3e6ea; }
tr > :first-child { text-align: left; }`;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** A chart as markup. Plot sets users' text as text nodes, which the serialiser escapes. */
export function chart(options: Plot.PlotOptions): string {
  // The project is compiled without the DOM's types.
  const blank = parseHTML("<!doctype html><html><body></body></html>") as { document: unknown };
  const element = Plot.plot({
    width: 560,
    height: 320,
    marginBottom: 40,
    marginTop: 28,
    ...options,
    document: blank.document as never,
  }) as { outerHTML: string };
  return element.outerHTML;
}

/** `body` is markup; the others are text. */
export function panel(title: string, caption: string, body: string): string {
  return `<section><h2>${escapeHtml(title)}</h2><p>${escapeHtml(caption)}</p>${body}</section>`;
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
  return `<table>${line("th", head)}${rows.map((cells) => line("td", cells)).join("")}</table>`;
}

/** One file with no script, whose policy forbids loading anything. */
export function page(
  title: string,
  summary: readonly string[],
  notes: readonly string[],
  panels: readonly (string | false | undefined)[],
): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${escapeHtml(title)}</h1>
${summary.map((line) => `<p>${escapeHtml(line)}</p>`).join("\n")}
${notes.map((line) => `<p class="note">${escapeHtml(line)}</p>`).join("\n")}
<main>
${panels.filter(Boolean).join("\n")}
</main>
</body>
</html>
`;
}
