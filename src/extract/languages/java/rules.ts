import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { javaIndirection } from './indirection.ts';

export const javaRules: Rules = {
  ...DEFAULT_RULES,
  indirection: javaIndirection,
  layout: {
    hasLastCommas: true,
    isGrouping: isParenthesized,
    isMovable: ({ kind }) => kind !== 'Property' && kind !== 'Const' && kind !== 'EnumCase',
  },
  testName: /[a-z0-9]Tests?\.java$/,
  runnableTest: /(^|\/)(Test\w*|\w+(IT|TestCase))\.java$/,
  isNominal: true,
  imports: /^(?:import [^;\n]*|package \S+)/gm,
  stringsHoldCode: true,
};
