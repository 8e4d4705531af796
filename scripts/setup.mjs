// Makes a fresh clone ready: installs the dependencies if they are missing, and builds.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// Installing builds too, through the prepare script.
execSync(existsSync("node_modules/.package-lock.json") ? "npm run build" : "npm ci --include=dev", {
  stdio: "inherit",
});
