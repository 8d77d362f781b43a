"use strict";
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
	js.configs.recommended,
	{
		rules: {
			eqeqeq: "error",
			"no-var": "error",
			"prefer-const": "error",
			// Names from a profile must never become markup or script.
			"no-eval": "error",
			"no-new-func": "error",
			"no-restricted-properties": [
				"error",
				{ property: "innerHTML" },
				{ property: "outerHTML" },
				{ property: "insertAdjacentHTML" },
			],
		},
	},
	{ files: ["lib/**"], languageOptions: { globals: globals.browser } },
	{
		files: ["tests/**"],
		languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
	},
];
