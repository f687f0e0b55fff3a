// For all JavaScript in the repository. Run it from the root, with `--config`.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  { files: ["ggp-web/page/**", "examples/wasm/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["examples/wasm/**"], rules: { "no-redeclare": ["error", { builtinGlobals: false }] } },
];
