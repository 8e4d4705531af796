import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist/", "reference/", "coverage/", ".cache/", ".peers/", "test/fixtures/"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["**/*.mjs", "**/*.cjs"],
    languageOptions: {
      globals: { console: "readonly", process: "readonly", URL: "readonly", module: "readonly" },
    },
  },
  {
    files: ["src/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-console": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
          message: "Declare each variable by itself.",
        },
      ],
    },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/linalg/kernels/assembly/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // A plain import of a type would load at start-up a module that is meant to load on first use.
    rules: { "@typescript-eslint/consistent-type-imports": "error" },
  },
);
