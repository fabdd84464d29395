import js from "@eslint/js";
import globals from "globals";

const message = "Users' text must stay text. Build nodes with `element` and `fill`, or set textContent.";
const PARSE_MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "parseHTMLUnsafe", "createContextualFragment", "parseFromString", "srcdoc"];
const markupName = `/^(${PARSE_MARKUP.join("|")})$/`;

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["src/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-script-url": "error",
      "no-restricted-properties": [
        "error",
        ...PARSE_MARKUP.map((property) => ({ property, message })),
        ...["write", "writeln"].map((property) => ({ object: "document", property, message })),
      ],
      // The same names as keys, as in Object.assign(node, { innerHTML }) or element("iframe", { srcdoc }).
      "no-restricted-syntax": [
        "error",
        { selector: `ObjectExpression > Property:matches([key.name=${markupName}], [key.value=${markupName}])`, message },
        { selector: "CallExpression[callee.property.name='setAttribute'][arguments.0.value=/^(on|srcdoc)/i]", message },
      ],
      // A forgotten variable of one of these names would silently be the window's.
      "no-restricted-globals": ["error", "name", "event", "status", "length", "top", "open", "close", "stop", "origin", "parent"],
    },
  },
  { files: ["src/collex/report/templates/*.js"], languageOptions: { globals: { vegaEmbed: "readonly" } } },
  { files: ["tests/page/*.js"], languageOptions: { globals: globals.node } },
];
