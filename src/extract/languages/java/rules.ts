import { DEFAULT_RULES, type Rules } from '../rules.ts';

export const javaRules: Rules = {
  ...DEFAULT_RULES,
  testName: /[a-z0-9]Tests?\.java$/,
  runnableTest: /(^|\/)(Test\w*|\w+(IT|TestCase))\.java$/,
  isNominal: true,
  inertDecorators: /^java\.lang\./,
  imports: /^(?:import [^;\n]*|package \S+)/gm,
  stringsHoldCode: true,
};
