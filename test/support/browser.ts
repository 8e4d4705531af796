import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Undefined on a machine with no Chromium, where the tests that need it are skipped. */
export const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
  .find((path) => existsSync(path));

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];

export const launch = () => chromium.launch({ executablePath, args: OFFLINE });
