import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { pythonIndirection } from './indirection.ts';

export const pythonRules: Rules = {
  ...DEFAULT_RULES,
  indirection: pythonIndirection,
  runnableTest: /(^|\/)tests?\.py$/,
  testName: /_tests\.py$/,
  // In `class User(Mixin, Model)`, a method of Mixin stands in for that of Model.
  hasMixins: true,
  imports: /^(?:from \S+ )?import(?: \([^()]{0,20000}\)| (?!\()[^;\n]*)/gm,
  stringsHoldCode: true,
  self: 'self',
};
