import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "jpeg-js";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { greyPng } from "../../src/outputs/png.js";
import { pcaFile } from "../../src/tables.js";
import { readImage } from "../../src/tables/input/images.js";
import { scratch } from "../support/cli.js";
import { expectFailure, expectNear, noise, saved } from "./support.js";

const [WIDTH, HEIGHT] = [8, 6];
const faces = noise(1, 3, WIDTH * HEIGHT);
const photo = (person: number, seed: number) =>
  noise(seed, 1, WIDTH * HEIGHT)[0].map((grain, j) => Math.round(128 + 25 * faces[person][j] + 4 * grain));
const pgm = (levels: number[]) =>
  Buffer.concat([Buffer.from(`P5\n# note\n${WIDTH} ${HEIGHT}\n255\n`), Buffer.from(levels)]);

function album(extra = {}) {
  const files = [0, 1, 2].flatMap((person) =>
    [1, 2, 3, 4].map((shot) => [`in/p${person}/${shot}.pgm`, pgm(photo(person, 10 * person + shot + 1))]),
  );
  return scratch({
    ...Object.fromEntries(files),
    "in/README": "notes",
    "in/p0/._1.pgm": "a resource fork",
    ...extra,
  });
}

test("every format gives the same grey levels", () => {
  const levels = photo(0, 9);
  const rgba = Buffer.from(levels.flatMap((level) => [level, level, level, 255]));
  const wide = Buffer.concat([
    Buffer.from(`P5 ${WIDTH} ${HEIGHT} 65535\n`),
    Buffer.from(levels.flatMap((level) => [level, level])),
  ]);
  const jpeg = encode({ width: WIDTH, height: HEIGHT, data: rgba }, 100).data;
  for (const content of [
    pgm(levels),
    wide,
    `P2 ${WIDTH} ${HEIGHT} 255\n${levels.join(" ")}\n`,
    greyPng(WIDTH, HEIGHT, levels),
    jpeg,
  ]) {
    expectNear([...readImage(saved(content)).pixels], levels, content === jpeg ? 3 : 1e-9);
  }
});

test.each([
  ["Adobe's segment", "\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0", "\x01\x02\x03"],
  ["its channels' names", "", "RGB"],
])("a JPEG is read as red, green and blue if %s says so", (_, segment, [r, g, b]) => {
  // Grey 200 is stored as the channels 200, 128 and 128.
  const data = Buffer.alloc(4 * 64, 200);
  const plain = encode({ width: 8, height: 8, data }, 100).data.toString("latin1");
  const recoded = (plain.slice(0, 2) + segment + plain.slice(20))
    .replace("\x03\x01\x11\0\x02\x11\x01\x03", `\x03${r}\x11\0${g}\x11\x01${b}`)
    .replace("\x03\x01\0\x02\x11\x03\x11", `\x03${r}\0${g}\x11${b}\x11`);
  expectNear([readImage(saved(Buffer.from(recoded, "latin1"))).pixels[0]], [0.299 * 200 + 0.701 * 128], 1);
});

test("a folder gives eigenfaces, recognition, and a model that names the nearest match", async () => {
  const folder = album({ "new.png": greyPng(WIDTH, HEIGHT, photo(2, 99)) });
  const [out, model] = [join(folder, "out"), join(folder, "model.json")];
  const result = await pcaFile(join(folder, "in"), {
    dimensions: 11,
    classify: true,
    reconstruct: out,
    save: model,
  });
  expect(result).toMatchObject({
    observations: 12,
    scaled: false,
    classification: { nearestMean: { accuracy: 1 }, linear: { accuracy: 1 } },
  });
  expect(readdirSync(out)).toEqual(
    expect.arrayContaining(["mean.png", "component-001.png", "component-011.png"]),
  );
  const rebuilt = PNG.sync.read(readFileSync(join(out, "reconstructed/p1/1.png")));
  expect([...rebuilt.data.filter((_, at) => at % 4 === 0)]).toEqual(photo(1, 12));
  expect((await pcaFile(join(folder, "new.png"), { model })).matches).toMatchObject([
    { row: "new.png", label: "p2" },
  ]);
  await expectFailure(
    pcaFile(saved(greyPng(HEIGHT, WIDTH, photo(2, 99)), "turned.png"), { model }),
    "INVALID_INPUT",
    /8 × 6/,
  );
});

test("a bad image is named, and outputs stay out of the input", async () => {
  await expectFailure(
    pcaFile(join(album({ "in/z.pgm": "P2 1 1 255 0" }), "in")),
    "INVALID_INPUT",
    /z\.pgm is 1 × 1/,
  );
  await expectFailure(pcaFile(join(album({ "in/z.pgm": pgm([1, 2]) }), "in")), "INVALID_INPUT", /z\.pgm/);
  await expectFailure(pcaFile(join(album({ "in/z.pgm": "P5 90000 90000 255\n" }), "in")), "LIMIT_EXCEEDED");
  const input = join(album(), "in");
  await expectFailure(pcaFile(input, { reconstruct: join(input, "out") }), "UNWRITABLE");
});
