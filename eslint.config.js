import js from "@eslint/js";
import globals from "globals";

export default [
  // `reprise-game build` writes a game.js.
  { ignores: ["**/target/", "examples/**/game.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
  {
    files: ["viewer/web/**", "games/*/web/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and labels must stay text.",
        })),
      ],
    },
  },
  { files: ["verifier/wasm/js/**"], languageOptions: { globals: globals.browser } },
  // The SDK's runtime and a game's rules run in QuickJS, so they have only the language's globals.
  { files: ["sdk/js/src/native/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: ["sdk/js/src/native/{loop,store}.js", "examples/arcade/{page,drawing}/**"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: [
      "packaging/npm/*.js",
      "sdk/js/src/cli.js",
      "sdk/js/src/build/**",
      "sdk/js/scripts/**",
      "examples/arcade/*.js",
    ],
    languageOptions: { globals: globals.node },
  },
  { files: ["sdk/client-js/src/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  // A browser test also has functions that run in the page.
  { files: ["**/tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
