// Checks PCA and factor analysis against R's figures and three known results.
// npx tsx scripts/agreement.ts TABLES [FACES]
// TABLES is a folder of NAME.csv, each with NAME.reference.json in the form of test/fixtures/tables, and may hold
// optdigits.csv and decathlon.csv. FACES is a folder of the Olivetti faces, with a subfolder for each person.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { factorAnalysisFile, pcaFile } from "../src/index.js";
import { differences, LIMITS } from "../test/tables/reference.js";

const [tables, faces] = process.argv.slice(2);
if (tables === undefined) {
  console.error("Usage: npx tsx scripts/agreement.ts TABLES [FACES]");
  process.exit(2);
}

function report(passed: boolean, line: string) {
  console.log(`${passed ? "ok  " : "FAIL"} ${line}`);
  if (!passed) process.exitCode = 1;
}

const files = readdirSync(tables);
const references = files.filter((file) => file.endsWith(".reference.json"));
if (references.length === 0) report(false, `${tables} holds no NAME.reference.json`);
for (const file of references) {
  const name = file.replace(".reference.json", "");
  const worst = await differences(join(tables, `${name}.csv`), join(tables, file));
  const kinds = Object.keys(LIMITS) as (keyof typeof LIMITS)[];
  const figures = kinds.map((kind) => `${kind} ${worst[kind].toExponential(0)}`);
  report(
    kinds.every((kind) => worst[kind] < LIMITS[kind]),
    `${name}: ${figures.join(", ")}`,
  );
}

if (files.includes("optdigits.csv")) {
  const { k } = await pcaFile(join(tables, "optdigits.csv"), { label: "digit", scale: false });
  report(k === 21, `optdigits: ${k} components hold 90% of the variance`);
}

if (files.includes("decathlon.csv")) {
  const { variables, loadings } = await factorAnalysisFile(join(tables, "decathlon.csv"), {
    factors: 2,
    exclude: ["Rank", "Points"],
  });
  const [running, throwing] = [0, 1].map((factor) =>
    variables.filter((_, j) => loadings[j][factor] > 0.5).join(" "),
  );
  report(
    running === "100m 400m 110m.hurdle" && throwing === "Shot.put Discus",
    `decathlon: ${running} | ${throwing}`,
  );
}

if (faces !== undefined) {
  const { classification } = await pcaFile(faces, { dimensions: 40, classify: true });
  for (const method of ["nearestMean", "linear", "quadratic"] as const) {
    const { accuracy } = classification![method];
    report(accuracy >= 0.9, `faces, k = 40, ${method}: ${(100 * accuracy).toFixed(2)}% recognised`);
  }
}
