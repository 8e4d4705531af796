// eld can be imported but not required, so the command's bundle reaches it through this module.
export { eld } from "eld/extrasmall";
