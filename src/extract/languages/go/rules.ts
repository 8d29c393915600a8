import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { goIndirection } from './indirection.ts';

export const goRules: Rules = {
  ...DEFAULT_RULES,
  indirection: goIndirection,
  layout: {
    hasOptionalSemicolons: true,
    hasLastCommas: true,
    directive: /^\/\/(go:|export )/,
    isGrouping: isParenthesized,
    isMovable: ({ kind, name }) => kind !== 'Property' && kind !== 'Const' && name !== 'init',
  },
  runnableTest: /_test\.go$/,
  imports: /^(?:import(?: \([^()]{0,20000}\)| (?![('"])[^;\n]*| "[^"\n]*"$)|package \S+)/gm,
  stringsHoldCode: true,
  // `Shape.Area(square)` runs the method of its first argument.
  dispatchesStaticCall: () => true,
};
