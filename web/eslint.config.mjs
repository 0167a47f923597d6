import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "target"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({
    ...config,
    files: ["page/*.ts"],
  })),
  {
    files: ["page/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
  },
];
