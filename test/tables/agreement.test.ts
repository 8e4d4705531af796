import { join } from "node:path";
import { expect, test } from "vitest";
import { factorAnalysisFile, pcaFile } from "../../src/tables.js";
import { root } from "../support/cli.js";
import { differences, LIMITS } from "./reference.js";
import { corpus, expectNear } from "./support.js";

test.each(["decathlon", "ability.cov", "Harman74.cor", "HolzingerSwineford1939"])(
  "%s agrees with R",
  async (name) => {
    const worst = await differences(
      corpus(name),
      join(root, "test/fixtures/tables", `${name}.reference.json`),
    );
    for (const kind of Object.keys(LIMITS) as (keyof typeof LIMITS)[])
      expect(worst[kind], kind).toBeLessThan(LIMITS[kind]);
  },
);

test("Fisher's axes of iris are those of MASS::lda", async () => {
  const { discriminant } = await pcaFile(corpus("iris"), { classify: "Species", discriminant: true });
  expectNear(
    discriminant!.axes.flat(),
    [-0.829378, -1.534473, 2.201212, 2.81046, 0.024102, 2.164521, -0.931921, 2.839188],
    1e-5,
  );
  expectNear(discriminant!.proportion, [0.9912, 0.0088], 1e-4);
});

test("two factors of the decathlon separate running from throwing", async () => {
  const { k, variables, loadings } = await factorAnalysisFile(corpus("decathlon"), {
    exclude: ["Rank", "Points"],
  });
  const on = (factor: number) => variables.filter((_, j) => loadings[j][factor] > 0.5);
  expect(k).toBe(2);
  expect(on(0)).toEqual(["100m", "400m", "110m.hurdle"]);
  expect(on(1)).toEqual(["Shot.put", "Discus"]);
});
