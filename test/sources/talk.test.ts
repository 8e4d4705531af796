import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readDocument } from "../../src/sources/document.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import { file, records } from "./support.js";

const read = async (name: string, content: string | Buffer) => (await readDocument(file(name, content), {}))!;

describe("a transcript", () => {
  const SUBRIP =
    "1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}<i>The sourdough starter</i>\r\n\r\n" +
    "2\r\n01:02:03,500 --> 01:02:05,000\r\nneeds feeding, if 1 < 2.\r\nNOTEBOOKS out\r\n42\r\n\r\n";

  test("is running text, and a hit has its time", () => {
    const folder = scratch({ "talks/a.srt": SUBRIP, "talks/b.txt": "Nothing of the kind." });
    latentJson(folder, ["index", "talks"]);
    expect(latentJson(folder, ["search", '"starter needs feeding"']).hits[0]).toMatchObject({
      time: "00:00:01",
      snippet: "The sourdough starter needs feeding, if 1 < 2. NOTEBOOKS out 42",
    });
    expect(latent(folder, ["search", "notebooks"]).stdout).toContain("talks/a.srt:8, at 01:02:03");
    expect(latentJson(folder, ["show", "talks/a.srt:6"])).toMatchObject({ line: 7, time: "01:02:03" });
  });

  test.each([
    [
      "Teams",
      "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nNOTE unsaid\n\n3f2a/12-0\n00:01.000 --> 00:02.000 align:start\n<v Chair>We &amp; they</v>\n\n" +
        "3f2a/12-1\n00:02.000 --> 00:03.000\n<v Chair>agree.</v>\n\n3f2a/13-0\n0:0:4.0 --> 0:0:5.0\n<v.loud Clerk>Noted.</v>\n",
      "Chair: We & they\nagree.\n\nClerk: Noted.",
      { speakers: ["Chair", "Clerk"] },
    ],
    [
      "Zoom",
      "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nChair: We\n\n2\n00:00:02.000 --> 00:00:03.000\nChair: agree.\n",
      "Chair: We\nagree.",
      { speakers: ["Chair"] },
    ],
    [
      "automatic captions",
      "WEBVTT\nKind: captions\n\n00:00:01.000 --> 00:00:02.000\n \nwe<00:00:01.500><c> all</c>\n\n00:00:02.000 --> 00:00:03.000\nwe all\nagree\n",
      "we all\nagree",
      {},
    ],
  ])("as %s writes it", async (_, content, text, metadata) => {
    const transcript = await read("a.vtt", content);
    expect([transcript.text, transcript.metadata]).toEqual([text, metadata]);
  });

  test.each([
    ["just words", "no cues"],
    ["1\n1:2:3:4,5 --> 00:00:02,000\nx", "line 2"],
  ])("%j is refused", async (content, reason) => {
    await expect(read("a.srt", content)).rejects.toThrow(reason);
  });
});

describe("mail", () => {
  const MESSAGE = [
    "From: =?iso-8859-1?q?Caf=E9?= <cafe@x.test>",
    "To: a@x.test, Office <b@x.test>",
    "Subject: =?utf-8?b?VGVycmFjZSDinJM=?=",
    "Date: Fri, 5 Jan 2024 09:30:00 +0100",
    "Message-ID: <one@x.test>",
    'Content-Type: multipart/mixed; boundary="b"',
    "",
    "--b",
    "Content-Type: text/html; charset=windows-1252",
    "Content-Transfer-Encoding: quoted-printable",
    "",
    "<style>p{}</style><p>The caf=E9 ter=",
    "race</p>",
    "--b",
    'Content-Type: application/pdf; name="plan.pdf"',
    "Content-Transfer-Encoding: base64",
    "",
    "JVBERi0=",
    "--b--",
    "",
  ].join("\r\n");
  const READ = {
    title: "Terrace ✓",
    text: "The café terrace",
    metadata: {
      from: "Café <cafe@x.test>",
      to: ["a@x.test", "Office <b@x.test>"],
      date: "2024-01-05T08:30:00.000Z",
      attachments: ["plan.pdf"],
    },
  };
  const MAILBOX = Buffer.from(
    `From cafe@x.test Fri Jan  5 09:30:00 2024\n${MESSAGE}\n` +
      "From - Sat Jan 06 10:00:00 2024\nSubject: Two\nContent-Type: text/plain; charset=iso-8859-1\n\nd\xe9j\xe0\n\nFrom Monday 9:00 until 2025\n>From there\n",
    "latin1",
  );

  test.each([MESSAGE, `\ufeff\r\n${MESSAGE}`, MESSAGE.replaceAll("\n", "")])(
    "a message is decoded (%#)",
    async (content) => {
      expect(await read("a.eml", content)).toMatchObject(READ);
    },
  );

  test.each([
    ["a.mbox", MAILBOX],
    ["a.mbox.gz", gzipSync(MAILBOX)],
    ["Inbox", MAILBOX],
    ["old.mbox", Buffer.from(MAILBOX.toString("latin1").replace(/\r?\n/g, "\r"), "latin1")],
  ])("%s has a record for each message", async (name, content) => {
    expect(await records(name, content)).toMatchObject([
      { id: "one@x.test", ...READ },
      { id: undefined, title: "Two", text: "déjà\n\nFrom Monday 9:00 until 2025\nFrom there" },
    ]);
  });

  test("two mailboxes may hold the same message, and one with no extension is known by its start", () => {
    const folder = scratch({ "a.mbox": MAILBOX, Inbox: MAILBOX });
    expect(latentJson(folder, ["index", "a.mbox", "Inbox"])).toMatchObject({ added: 4 });
    expect(latentJson(folder, ["list", "--where", "from~*cafe@*"]).total).toBe(2);
  });

  test("a forwarded message is read, and so is the HTML beside a stub of plain text", async () => {
    const multipart = (kind: string, ...parts: string[]) =>
      `Subject: Outer\nContent-Type: multipart/${kind}; boundary=x\n\n${parts.map((part) => `--x\n${part}\n`).join("")}--x--\n`;
    const forward = multipart(
      "mixed",
      "\nSee this.",
      `Content-Type: message/rfc822\nContent-Disposition: attachment\n\n${MESSAGE}`,
    );
    expect((await read("a.eml", forward)).text).toBe("See this.\n\nTerrace ✓\n\nThe café terrace");
    const newsletter = multipart(
      "alternative",
      "\nOpen it.",
      "Content-Type: text/html\n\n<p>The harbour reopens in May.",
    );
    expect((await read("a.eml", newsletter)).text).toBe("The harbour reopens in May.");
  });

  test("other text is refused", async () => {
    await expect(read("a.eml", "Dear all,\n\nhello")).rejects.toThrow("no header");
    await expect(records("a.mbox", "Dear all")).rejects.toThrow("is no mailbox");
  });
});
