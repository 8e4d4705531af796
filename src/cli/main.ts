#!/usr/bin/env node
import { needsRestart, restart } from "./address-space.js";
import { COMMANDS } from "./commands.js";
import { protectExclusions } from "./commands/search.js";
import { run } from "./program.js";

if (needsRestart()) void restart();
else run(COMMANDS, protectExclusions(process.argv));
