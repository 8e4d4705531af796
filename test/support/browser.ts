import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The path of the first of these programs that is on the PATH. The tests that need one are skipped without it. */
export const findProgram = (...names: string[]) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const executablePath = findProgram("chromium", "chromium-browser");

export const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];

export const launch = () => chromium.launch({ executablePath, args: OFFLINE });
