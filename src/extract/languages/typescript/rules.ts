import { isParenthesized } from '../layout.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { typescriptIndirection } from './indirection.ts';

export const typescriptRules: Rules = {
  ...DEFAULT_RULES,
  runnableTest: /^(?!.*setup[^/]*$)/i,
  startFile: /(^|\/)(index|main|app|server|entry[\w.-]*)\.[cm]?[jt]sx?$/i,
  indirection: typescriptIndirection,
  layout: {
    hasEqualQuotes: true,
    hasOptionalSemicolons: true,
    hasLastCommas: true,
    directive: /^\/\/\/\s*<reference|@jsx|@vite-ignore|\bwebpack[A-Z]\w+:/,
    // In `(a?.b).c` they end the chain.
    isGrouping: (node) =>
      isParenthesized(node) && !(/^(object|function)$/.test(node.field ?? '') && node.text.includes('?.')),
    // The `: b` of `{ a: b }`.
    innerPartOf: ({ type, children: [key, value] }) => {
      const name = value?.type === 'assignment_pattern' ? value.children[0] : value;
      return type === 'pair_pattern' && key && name?.type === 'identifier' ? [key.end, name.end] : undefined;
    },
    tagsIn: ({ type, children }) =>
      type === 'jsx_element'
        ? children.filter((child) => !/^(jsx_text|html_character_reference)$/.test(child.type))
        : undefined,
    isMovable: ({ kind }, code) =>
      kind === 'Interface' ||
      (kind === 'Method' ? !code.startsWith('@') : /^(export |default |async |declare )*function\b/.test(code)),
  },
  // JavaScript has these rules too, and no types that a caller could rely on.
  infersResult: ({ detail, file, signature = '' }) =>
    detail !== 'constructor' && /\.[cm]?tsx?$/.test(file ?? '') && signature.endsWith(')'),
  imports:
    /^(?:(?:import|export)\b[^;'"()=]{0,20000}?\bfrom\s*(['"])[^'"\n]*\1|export\s*(?:type\s*)?\{[^{}]*\})[ \t]*;?/gm,
  namePrefix: '#',
  privateName: /^#/,
};
