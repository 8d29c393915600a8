import { DOUBLE_QUOTED, PLAIN_INDIRECTION, SINGLE_QUOTED, tokensOf } from '../indirection.ts';
import { DEFAULT_RULES, type Rules } from '../rules.ts';

const SKIPPED = String.raw`#(?!\{).*|(?<![^\n])=begin\b[\s\S]*?(?:\n=end\b|$)|\brequire(?:_relative)?[ (]["'][^"'\n]*["']`;

export const rubyRules: Rules = {
  ...DEFAULT_RULES,
  indirection: {
    ...PLAIN_INDIRECTION,
    tokens: tokensOf(SKIPPED, `["']`, [DOUBLE_QUOTED, SINGLE_QUOTED]),
    reflection:
      /\b(?:(?:public_)?send|__send__|try|(?:instance_)?method|respond_to\?|const_get|instance_variable_[gs]et|class_name:)[ (]\s*$/,
    callers: /\.(haml|slim|builder|rabl|thor)$|(^|\/)(Rake|Guard|Cap)file$/,
    hasImplicitThis: true,
    findsByString: true,
    implicit:
      /^([^\p{L}_@].*|to_(s|str|a|ary|h|hash|int|proc|path|io)|inspect|hash|eql\?|coerce|each|call|method_missing|respond_to_missing\?|const_missing|inherited|included|extended|prepended|method_added|initialize_(copy|dup|clone)|marshal_(dump|load)|deconstruct(_keys)?)$/u,
    conventional: /^(read|write|close|flush|message|succ|to_json|as_json|to_param|perform|up|down|change)$/,
    entryPoint: ({ name, kind }, _, isOfTests) =>
      isOfTests && kind === 'Method' && /^(test_|setup$|teardown$)/.test(name) ? 'test' : undefined,
  },
  runnableTest: /(_spec|_test|(^|\/)(test|spec)_(?!helper)\w+)\.rb$/,
  imports: /^require(?:_relative)?[ (].*/gm,
  hasMixins: true,
  namePrefix: '@',
  self: 'self',
  construction: (type) => `${type}.new`,
};
