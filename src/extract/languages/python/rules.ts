import { DEFAULT_RULES, type Rules } from '../rules.ts';

export const pythonRules: Rules = {
  ...DEFAULT_RULES,
  runnableTest: /(^|\/)tests?\.py$/,
  // In `class User(Mixin, Model)`, a method of Mixin stands in for that of Model.
  hasMixins: true,
  inertDecorators: /^(builtins|abc|typing|typing_extensions|functools)\./,
  imports: /^(?:from \S+ )?import(?: \([^()]{0,20000}\)| (?!\()[^;\n]*)/gm,
  stringsHoldCode: true,
  self: 'self',
};
