// The tests that need no browser and no large corpus, for use while editing. `npm test` runs them all.
import { defineConfig } from "vitest/config";
import all from "./vitest.config.js";

export default defineConfig({
  test: {
    ...all.test,
    include: [
      "test/{linalg,text,thesaurus,workers}/*.test.ts",
      "test/search/{conditions,hybrid,portable,queries,words}.test.ts",
      "test/sources/{archives,decode,document,grid,listing,notes,records,talk}.test.ts",
      "test/tables/{agreement,factors,reading,stats}.test.ts",
      "test/{compare/score,sync/sync,topics/topics}.test.ts",
    ],
  },
});
