#!/usr/bin/env node
import "../linalg/kernels/node-host.js";
import { needsRestart, restart } from "./address-space.js";
import { run } from "./program.js";

if (needsRestart()) void restart();
else run(process.argv);
