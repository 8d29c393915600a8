import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { pythonIndirection } from './indirection.ts';

export const pythonRules: Rules = {
  ...DEFAULT_RULES,
  indirection: pythonIndirection,
  layout: {
    hasEqualQuotes: true,
    hasOptionalSemicolons: true,
    hasLastCommas: true,
    tuples: /^(subscript|tuple_pattern|type_parameter)$/,
    isGrouping: isParenthesized,
    isDocumentation: ({ type, children: [first, second] }) =>
      type === 'expression_statement' &&
      !second &&
      first?.type === 'string' &&
      first.ofType('interpolation').length === 0,
    // A decorator may register it, as a route that is tried before the next.
    isMovable: ({ kind }, code) => kind === 'Method' && !code.startsWith('@'),
  },
  runnableTest: /(^|\/)tests?\.py$/,
  testName: /_tests\.py$/,
  // In `class User(Mixin, Model)`, a method of Mixin stands in for that of Model.
  hasMixins: true,
  imports: /^(?:from \S+ )?import(?: \([^()]{0,20000}\)| (?!\()[^;\n]*)/gm,
  stringsHoldCode: true,
  self: 'self',
};
