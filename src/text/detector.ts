// The language detector eld can be loaded with `import` but not with `require`, so the CLI's bundle loads it
// through this module.
export { eld } from "eld/extrasmall";
