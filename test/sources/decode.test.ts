import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decodeText, readText } from "../../src/sources/decode.js";
import { file, utf16 } from "./support.js";

const FRENCH = "Le café est très populaire à Genève.\nUne deuxième ligne, déjà écrite.\n";

describe.each([
  ["whole", async (bytes: Buffer, encoding?: string) => decodeText(bytes, "a.txt", { encoding })],
  ["streamed", (bytes: Buffer, encoding?: string) => readText(file("a.txt", bytes), { encoding })],
])("%s", (_, decode) => {
  test.each([
    ["UTF-8", Buffer.from(FRENCH)],
    ["a byte-order mark", Buffer.from(`\uFEFF${FRENCH}`)],
    ["UTF-16LE", utf16(FRENCH)],
    ["UTF-16BE", utf16(FRENCH).swap16()],
    ["UTF-16 with no mark", Buffer.from(FRENCH, "utf16le")],
    ["Windows-1252", Buffer.from(FRENCH, "latin1")],
    ["CRLF", Buffer.from(FRENCH.replaceAll("\n", "\r\n"))],
    ["CR", Buffer.from(FRENCH.replaceAll("\n", "\r"))],
  ])("%s gives the clean text", async (_, bytes) => {
    expect(await decode(bytes)).toBe(FRENCH);
  });

  test.each([
    ["that starts like a bitmap", "BMW café"],
    ["that declares another encoding", '<meta charset="windows-1251">café'],
    ["whose first accent is late", `${"plain text\n".repeat(500_000)}café`],
    ["whose characters straddle chunks", "認証".repeat(200_000)],
  ])("UTF-8 %s is read as it is", async (_, text) => {
    expect((await decode(Buffer.from(text))) === text).toBe(true);
  });

  test("a late Windows-1252 accent needs an encoding", async () => {
    const bytes = Buffer.from(`${"plain text\n".repeat(500_000)}caf\xe9 \x93x\x94`, "latin1");
    await expect(decode(bytes)).rejects.toMatchObject({
      code: "INVALID_INPUT",
      option: "encoding",
    });
    expect((await decode(bytes, "windows-1252")).slice(-8)).toBe("café “x”");
  });

  test.each([
    [
      "in the middle",
      (text) => [text, Buffer.from("abgeschnitten M\xc3\n", "latin1"), text],
      'after "abgeschnitten M"',
    ],
    ["at the end", (text) => [text, Buffer.from([0xc3])], "utf-8"],
  ])("UTF-8 with a stray byte %s is refused, and never read as another encoding", async (_, parts, said) => {
    await expect(decode(Buffer.concat(parts(Buffer.from("Größe in München\n".repeat(50)))))).rejects.toThrow(
      said,
    );
  });

  test.each(["", FRENCH])("%j and then NUL bytes is unreadable", async (start) => {
    const bytes = Buffer.concat([Buffer.from(start), Buffer.alloc(4096)]);
    await expect(decode(bytes)).rejects.toThrow(/NUL bytes|cannot be read/);
  });

  test("binary data and unknown encodings are refused", async () => {
    await expect(decode(Buffer.from([0, 1, 2, 3]))).rejects.toMatchObject({ code: "INVALID_INPUT" });
    await expect(decode(Buffer.from("a"), "klingon")).rejects.toMatchObject({ code: "INVALID_OPTION" });
  });
});

test("a CRLF split between chunks is one line end", async () => {
  const text = await readText(file("a.txt", "ab\r\n".repeat(200_000).slice(1).padStart(800_001, "x")));
  expect(text.split("\n")).toHaveLength(200_001);
});

test("gzip is unpacked, and refused when cut short", async () => {
  const packed = gzipSync(FRENCH);
  expect(await readText(file("a.gz", packed))).toBe(FRENCH);
  await expect(readText(file("a.gz", packed.subarray(0, 30)))).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
});

test("a missing file is unreadable", async () => {
  await expect(readText(`${file("a", "")}.gone`)).rejects.toMatchObject({ code: "UNREADABLE" });
});
