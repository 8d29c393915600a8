import { DEFAULT_RULES, type Rules } from '../rules.ts';

export const phpRules: Rules = {
  ...DEFAULT_RULES,
  testName: /[a-z0-9]Tests?\.php$/,
  ignoresCase: true,
};
