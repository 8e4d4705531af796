// Draws the README's chart of speed from the times of one run.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { duration } from "./tools.mjs";

const COLOURS = { faster: "#2a7ab0", slower: "#c2662d" };

/** Returns an SVG with a bar for each comparison. The scale is logarithmic, so that a loss looks as large as a win. */
export function speedChart(peerTimes, title) {
  const bars = peerTimes.map(({ work, ours, peerName, theirs }) => ({
    label: `${work}\nLatent ${duration(ours)}, ${peerName} ${duration(theirs)}`,
    ratio: theirs / ours,
    verdict: ours < theirs ? "faster" : "slower",
  }));
  const describe = ({ ratio, verdict }) => `${Math.max(ratio, 1 / ratio).toFixed(1)}× ${verdict}`;
  const verdicts = (verdict, dx, textAnchor) =>
    Plot.text(
      bars.filter((bar) => bar.verdict === verdict),
      { y: "label", x: "ratio", text: describe, dx, textAnchor },
    );
  const svg = Plot.plot({
    document: parseHTML("<!doctype html><html></html>").document,
    ariaLabel: title,
    width: 800,
    height: 44 * bars.length + 90,
    marginTop: 40,
    marginBottom: 50,
    marginLeft: 310,
    style: { background: "white", color: "#222", fontSize: "13px" },
    x: {
      type: "log",
      base: 2,
      inset: 90,
      tickFormat: String,
      ticks: [0.5, 1, 2, 4],
      label: "The other program's time ÷ Latent's (logarithmic)",
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: { domain: bars.toSorted((a, b) => b.ratio - a.ratio).map(({ label }) => label), axis: null },
    marks: [
      Plot.axisY({ tickSize: 0, label: null, lineHeight: 1.2 }),
      Plot.barX(bars, {
        y: "label",
        x1: 1,
        x2: "ratio",
        fill: ({ verdict }) => COLOURS[verdict],
        insetTop: 4,
        insetBottom: 4,
      }),
      Plot.ruleX([1]),
      Plot.text([title], { frameAnchor: "top-right", dy: -28, fontWeight: "bold" }),
      verdicts("faster", 6, "start"),
      verdicts("slower", -6, "end"),
    ],
  });
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${svg.outerHTML}\n`;
}
