import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

/** What the tests use of Node and, in the functions that they send to the page, of the browser. */
const GLOBALS_OF_TESTS = `Buffer fetch process URL URLSearchParams
  ClipboardEvent CSS DataTransfer dispatchEvent document DragEvent Event File HTMLTextAreaElement KeyboardEvent
  localStorage location MutationObserver navigator origin sessionStorage window`.split(/\s+/);

export default defineConfig(
  { ignores: ["dist", "test-results", "src/api/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["src/**"],
    extends: [typescript.configs.strictTypeChecked, hooks.configs.flat.recommended],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      // It warns that the React Compiler would skip a component, and the build doesn't use that compiler.
      "react-hooks/incompatible-library": "off",
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Text must stay text." },
      ],
    },
  },
  {
    // No compiler reads the tests, so nothing else finds a missing import before they run.
    files: ["tests/**"],
    languageOptions: { globals: Object.fromEntries(GLOBALS_OF_TESTS.map((name) => [name, "readonly"])) },
    rules: { "no-undef": "error" },
  },
);
