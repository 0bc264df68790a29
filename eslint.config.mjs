import js from "@eslint/js";

export default [
  { ignores: ["target", "fuzz", "editors/vscode/dist"] },
  js.configs.recommended,
  // The type checker finds undefined names, and knows each environment's globals.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
