import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { typescriptIndirection } from './indirection.ts';

export const typescriptRules: Rules = {
  ...DEFAULT_RULES,
  runnableTest: /^(?!.*setup[^/]*$)/i,
  startFile: /(^|\/)(index|main|app|server|entry[\w.-]*)\.[cm]?[jt]sx?$/i,
  indirection: typescriptIndirection,
  // JavaScript has these rules too, and no types that a caller could rely on.
  infersResult: ({ detail, file, signature = '' }) =>
    detail !== 'constructor' && /\.[cm]?tsx?$/.test(file ?? '') && signature.endsWith(')'),
  imports:
    /^(?:(?:import|export)\b[^;'"()=]{0,20000}?\bfrom\s*(['"])[^'"\n]*\1|export\s*(?:type\s*)?\{[^{}]*\})[ \t]*;?/gm,
  namePrefix: '#',
  privateName: /^#/,
};
