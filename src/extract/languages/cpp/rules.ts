import { DOUBLE_QUOTED, PLAIN_INDIRECTION, SLASH_COMMENTS, tokensOf } from '../indirection.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';
import { CHARACTER, RAW_STRING } from './tokens.ts';

const INCLUDE = String.raw`#[ \t]*include\b.*`;

export const cppRules: Rules = {
  ...DEFAULT_RULES,
  indirection: {
    ...PLAIN_INDIRECTION,
    tokens: tokensOf(`${SLASH_COMMENTS}|${INCLUDE}|${CHARACTER}`, '"', [RAW_STRING, DOUBLE_QUOTED]),
    // A library, the dynamic linker, Python or Java is asked for a name.
    reflection:
      /\b(?:dlsym|GetProcAddress|invokeMethod|Py\w+_(?:CallMethod|[GS]etAttrString|GetItemString)|Get(?:Static)?(?:Method|Field)ID)\((?:[^();]*,)?\s*$|\b(?:alias|ifunc|asm|__asm__)\s*\(\s*$/,
    callers: /\.(mm?|swift|pyx|pxd|yy?|ll?|inc|def|[sS]|asm)$/,
    hasImplicitThis: true,
    implicit: /^(~|operator\b)/,
    implicitInModule: /^operator\b/,
    conventional: /^(c?r?(begin|end)|swap|what|lock|unlock|try_lock|push_back|insert|get|await_\w+)$/,
    entryPoint({ name, detail, kind }) {
      if (detail === 'test') return 'test';
      return kind === 'Function' && /^(w?main|w?WinMain|DllMain)$/.test(name) ? 'main' : undefined;
    },
  },
  testName: /(_unittest|[a-z0-9]Tests?)\.(c|cc|cpp|cxx)$/,
  runnableTest: /\.(c|cc|cpp|cxx)$/,
  imports: /^#[ \t]*include\b.*/gm,
  member: (holder, name, isStatic) => `${holder}${isStatic ? '::' : holder === 'this' ? '->' : '.'}${name}`,
  construction: (type) => `${type}()`,
};
