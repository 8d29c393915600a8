import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { rustIndirection } from './indirection.ts';

export const rustRules: Rules = {
  ...DEFAULT_RULES,
  indirection: rustIndirection,
  layout: {
    hasLastCommas: true,
    tuples: /^(tuple_(pattern|type)|token_tree)$/,
    isGrouping: isParenthesized,
    isMovable: ({ kind }, code) => kind !== 'Property' && kind !== 'EnumCase' && !code.includes('macro_rules!'),
  },
  runnableTest: /(^|\/)tests\/[^/]+(\/main)?\.rs$/,
  isNominal: true,
  imports: /^(?:pub(?:\(\w+\))? )?(?:use [^;]{0,20000}|mod \w+(?=;))/gm,
  namePrefix: 'r#',
  stringsHoldCode: true,
  // `Shape::area(&square)` and `T::new()` name the trait's function, and run that of an `impl`.
  dispatchesStaticCall: () => true,
  self: 'self',
  member: (holder, name, isStatic) => `${holder}${isStatic ? '::' : '.'}${name}`,
};
