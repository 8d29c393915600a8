/** The settings of tools whose globs say which files to read, check, build or test. None of those calls what a file exports. */
export const LISTS_FILES = new RegExp(
  [
    '(^|/)\\.?(tailwind|windi|uno|unocss|panda|postcss|purgecss|eslint|prettier|stylelint|biome|oxlint|knip|lint-?staged|cspell)[^/]*(config|rc)\\b[^/]*$',
    '(^|/)\\.?(vite|vitest|jest|playwright|cypress|karma|wdio|ava|mocha|nyc|c8|stryker|tsup|tsdown|rollup|lingui|i18next-\\w+|nuxt|next)(rc|[\\w.-]*\\.(conf|config|workspace))\\b[^/]*$',
    '(^|/)([jt]sconfig[^/]*|package|project|nx|turbo|biome|knip|typedoc|deno|jsr)\\.jsonc?$|(^|/)(codegen\\.\\w+$|\\.(github|vscode|storybook)/)',
  ].join('|'),
);
