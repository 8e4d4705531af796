import { spectrumChart } from "../charts.js";
import { counted, fill, h, percent } from "../dom.js";
import type { View } from "../view.js";

export function spectrumView(): View {
  const content = h("div");
  return {
    title: "Spectrum",
    content,
    async show({ ask }): Promise<void> {
      const info = await ask("info");
      const { singularValues, energy, elbow } = info;
      let total = 0;
      const cumulative = energy.map((share) => {
        total += share;
        return total;
      });
      const figures = Object.entries({
        documents: info.documents,
        passages: info.passages,
        "terms in the model": info.terms,
        dimensions: info.dimensions,
        weighting: info.settings.weighting,
        language: info.language,
        ...(info.borrowed
          ? { "passages behind this borrowed model": info.borrowed.passages }
          : { "changed since the fit": percent(info.staleness.share) }),
      }).map(([name, value]) =>
        h("div", {}, h("dt", "muted", name), h("dd", {}, value.toLocaleString("en"))),
      );
      const section = (title: string, note: string): HTMLElement =>
        h("section", "card", h("h2", {}, title), h("p", "muted", note));
      const scree = section(
        "Scree plot",
        `The singular value of each dimension. The dashed line is the curve’s elbow, at ${elbow}.`,
      );
      const kept = section(
        "Cumulative energy",
        `The share of the weighted matrix’s squared norm: ${percent(total)} with ${counted(info.dimensions, "dimension")}.`,
      );
      const charts = info.dimensions > 0 && h("div", "pair", scree, kept);
      fill(content, h("dl", "card figures", ...figures), charts);
      if (!charts) return;
      const width = (scree.firstElementChild as HTMLElement).clientWidth;
      scree.append(
        spectrumChart("Singular values", singularValues, elbow, (value) => `${+value.toPrecision(3)}`, width),
      );
      kept.append(
        spectrumChart(
          "Cumulative energy",
          cumulative,
          elbow,
          (share) => `${+(100 * share).toFixed(1)}%`,
          width,
        ),
      );
    },
  };
}
