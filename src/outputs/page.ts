// Builds a report as a single, self-contained HTML page.

/** The width of a chart, in SVG user units. */
export const WIDTH = 560;
/** The font size of a chart's text in SVG user units, for narrow and for wide containers. */
export const FONT = { narrow: 19, wide: 13 } as const;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** The style sheet of a report, in the colours of the explorer web app. A chart's text stays at least 11 px. */
const STYLE = `
:root { color-scheme: light dark; --ground: #fff; --ink: #1c2330; --muted: #5d6879; --faint: #98a2b0; --line: #dde1e8; --accent: #2563b0; --alert: #b3261e; --note: #fff8e6; }
@media (prefers-color-scheme: dark) {
  :root { --ground: #11151c; --ink: #e3e8f0; --muted: #98a3b5; --faint: #667184; --line: #2c3442; --accent: #82b1f5; --alert: #ff8f87; --note: #2b2412; }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--ground); max-width: 1160px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.25; margin: 0 0 .5rem; }
h2 { font-size: 1.05rem; margin: 0; }
p { margin: .2rem 0; }
.note { border-left: 3px solid #d99a00; background: var(--note); padding: .2rem .6rem; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 480px), 1fr)); gap: 2rem; margin-top: 2rem; }
section { container-type: inline-size; overflow-x: auto; }
section > p { color: var(--muted); font-size: .88rem; margin-bottom: .6rem; }
figure { margin: 0; }
svg.chart { font-size: ${FONT.narrow}px; min-width: ${Math.ceil((11 * WIDTH) / FONT.narrow)}px; }
.wide { display: none; }
@container (min-width: ${Math.ceil((11 * WIDTH) / FONT.wide)}px) {
  svg.chart { font-size: ${FONT.wide}px; }
  .wide { display: inline; }
  .narrow { display: none; }
}
.narrow, .wide { color: var(--muted); }
.chart-swatches { font-size: .88rem; }
.chart-swatch svg { flex: none; }
dl { display: grid; grid-template-columns: auto 1fr; gap: .1rem .6rem; font-size: .88rem; margin: .4rem 0; }
dt { white-space: nowrap; }
dd { margin: 0; }
.scroll { overflow-x: auto; margin-bottom: 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .88rem; }
th, td { padding: .2rem .45rem; text-align: right; border-bottom: 1px solid var(--line); overflow-wrap: normal; }
th { font-weight: normal; }
tr:first-child th { color: var(--muted); }
tr > :first-child { text-align: left; }
.long { display: block; overflow-wrap: anywhere; min-width: 7.5em; }
.whole { grid-column: 1 / -1; }
.whole td + td { white-space: nowrap; }
.bar { display: block; height: .7em; min-width: 1px; background: var(--accent); }
td:has(.bar) { width: 30%; min-width: 4em; }
blockquote { margin: .5rem 0; padding-left: .6rem; border-left: 2px solid var(--line); font-size: .88rem; }
cite { color: var(--muted); font-style: normal; }
.heat th[scope="row"] { position: sticky; left: 0; background: var(--ground); }
.scroll:has(.heat) { max-height: 75vh; overflow-y: auto; }
.heat tr:first-child th { position: sticky; top: 0; z-index: 1; background: var(--ground); }
@media print { .scroll:has(.heat) { max-height: none; } }
.heat td { white-space: nowrap; background: color-mix(in srgb, var(--accent) var(--tint), var(--ground)); }
.heat td.minus { background: color-mix(in srgb, var(--alert) var(--tint), var(--ground)); }`;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/**
 * Escapes text for a table cell. Long text is wrapped in a span that can break anywhere, but keeps a readable
 * width.
 */
export function cellText(text: string): string {
  return text.length > 14 ? `<span class="long">${escapeHtml(text)}</span>` : escapeHtml(text);
}

/**
 * Returns the HTML of one section of a report. `body` is HTML, while `title` and `caption` are plain text. If
 * `isFullWidth` is true, the section spans the whole page.
 */
export function panel(title: string, caption: string, body: string, isFullWidth: boolean = false): string {
  return `<section${isFullWidth ? ' class="whole"' : ""}><h2>${escapeHtml(title)}</h2><p>${escapeHtml(caption)}</p>${body}</section>`;
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cellText(cell)}</${tag}>`).join("")}</tr>`;
  return `<div class="scroll"><table>${line("th", head)}${rows.map((cells) => line("td", cells)).join("")}</table></div>`;
}

/** Returns an HTML definition list of [key, name] pairs, which explains the short labels used in a chart. */
export function keyList(entries: readonly (readonly string[])[]): string {
  const items = entries.map(([key, name]) => `<dt>${escapeHtml(key)}</dt><dd>${escapeHtml(name)}</dd>`);
  return items.length > 0 ? `<dl>${items.join("")}</dl>` : "";
}

/**
 * Returns a complete HTML report. It has no scripts, and its Content Security Policy forbids loading any
 * resource.
 */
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
