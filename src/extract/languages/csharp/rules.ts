import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { csharpIndirection } from './indirection.ts';

export const csharpRules: Rules = {
  ...DEFAULT_RULES,
  indirection: csharpIndirection,
  layout: {
    hasLastCommas: true,
    // The grammar takes `[a]` for `(a)`.
    isGrouping: (node) => isParenthesized(node) && node.text.startsWith('('),
    // Initializers run in the order of their fields and properties.
    isMovable: ({ kind }) => kind !== 'Property' && kind !== 'EnumCase',
  },
  testName: /[a-z0-9]Tests?\.cs$|(^|\/)[^/]*(\.|[a-z])(Tests?|Specs)\/.*\.cs$/,
  isNominal: true,
  imports: /^(?:(?:global )?using (?:static )?[\w.]+(?: *= *[^;\n]+)?;|namespace [\w.]+;)/gm,
  stringsHoldCode: true,
};
