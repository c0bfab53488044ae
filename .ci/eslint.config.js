import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { files: ["bench/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["plugins/js/**/*.js"], languageOptions: { sourceType: "script" } },
];
