/** Why a test file is listed, from the closest tie to the loosest. `%` stands for the symbol that the reason is about. */
export const TEST_REASONS = {
  changed: 'is changed itself',
  calls: 'calls %',
  names: 'names %',
  reaches: 'reaches it through %',
  common: 'reaches it only through %, as many tests do',
  may_reach: 'may reach it through %',
  own: 'is the test file of %, though no test in it is known to reach the change',
  starts: 'only loads or starts %',
  outside: 'starts a program or a browser, which may run it',
} as const;

export type TestReason = keyof typeof TEST_REASONS;
