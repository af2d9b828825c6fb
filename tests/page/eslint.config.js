import js from "@eslint/js";

export default [
  js.configs.recommended,
  // The page's scripts share one scope, which the type checker sees whole.
  { rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], eqeqeq: "error" } },
  { files: ["tools/**/*.js"], languageOptions: { sourceType: "script" } },
];
