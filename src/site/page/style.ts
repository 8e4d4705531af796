/**
 * The style sheet of <latent-search>. The input inherits the page's colour and font, and the panel is light
 * or dark to match the page.
 */
export const STYLE = `
:host { display: block; position: relative; white-space: normal; line-height: 1.4; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
.panel, input { --line: var(--latent-border, color-mix(in srgb, currentColor 45%, transparent)); }
input {
  width: 100%; padding: .5em .75em; font: inherit; font-size: max(1em, 16px); color: inherit; background: transparent;
  border: 1px solid var(--line); border-radius: var(--latent-radius, 6px);
}
input::placeholder { color: inherit; opacity: .7; }
.panel { --accent: var(--latent-accent, #1d5bb0); --mark: var(--latent-mark, #ffe9a3); color-scheme: light; text-align: start; }
.panel.dark { --accent: var(--latent-accent, #8fb9f7); --mark: var(--latent-mark, #5c4a12); color-scheme: dark; }
:host(:not([inline])) .panel {
  position: fixed; inset: auto; margin: 0; padding: 0; overflow-y: auto; overscroll-behavior: contain;
  color: var(--latent-text, CanvasText); background: var(--latent-background, Canvas);
  border: 1px solid var(--line); border-radius: var(--latent-radius, 6px); box-shadow: 0 6px 24px #0003;
}
.note { margin: 0; padding: .5em .75em; font-size: .875em; }
button { font: inherit; margin-inline-start: .5em; }
a { display: block; padding: .55em .75em; color: inherit; text-decoration: none; overflow-wrap: anywhere; line-height: 1.4; }
a:hover, a[aria-selected="true"] { background: color-mix(in srgb, var(--accent) 12%, transparent); }
a[aria-selected="true"] { outline: 2px solid var(--accent); outline-offset: -2px; }
a[part="offer"] { font-size: .875em; color: var(--accent); cursor: pointer; }
a[part~="weak"] .title { color: inherit; font-weight: normal; font-style: italic; }
a > span { display: block; }
.title { color: var(--accent); font-weight: 600; }
.heading, .snippet { font-size: .875em; }
.heading { font-weight: 600; }
mark { color: inherit; background: var(--mark); border-radius: 2px; }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }`;
