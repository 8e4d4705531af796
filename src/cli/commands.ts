import { register as check } from "./commands/check.js";
import { register as evaluate } from "./commands/eval.js";
import { register as exportTo } from "./commands/export.js";
import { register as fa } from "./commands/fa.js";
import { register as index } from "./commands/index.js";
import { register as info } from "./commands/info.js";
import { register as pca } from "./commands/pca.js";
import { register as project } from "./commands/project.js";
import { register as refit } from "./commands/refit.js";
import { register as related } from "./commands/related.js";
import { register as remove } from "./commands/remove.js";
import { register as search } from "./commands/search.js";
import { register as serve } from "./commands/serve.js";
import { register as show } from "./commands/show.js";
import { register as similar } from "./commands/similar.js";
import { register as svd } from "./commands/svd.js";
import { register as terms } from "./commands/terms.js";
import { register as topics } from "./commands/topics.js";

/** Every command, in the order of the help. */
export const COMMANDS = [
  index,
  search,
  similar,
  related,
  terms,
  topics,
  serve,
  show,
  project,
  info,
  remove,
  refit,
  check,
  evaluate,
  exportTo,
  svd,
  pca,
  fa,
];
