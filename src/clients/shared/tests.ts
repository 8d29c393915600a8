import { listed, shortFqn } from '../../core/wording.ts';
import { TEST_REASONS } from '../../query/impact/test-reasons.ts';
import type { TestFileFragment } from './generated/operations.ts';

const MAX_CASES_SHOWN = 3;

/** Why a test file is to be run, as what it does. */
export function testReasonText({ reason, via }: TestFileFragment, quote = (name: string): string => name): string {
  const texts: Record<string, string> = TEST_REASONS;
  return (texts[reason] ?? reason).replace('%', () => (via ? quote(shortFqn(via)) : 'other code'));
}

/** The first of a test file's cases, and how many more it has. */
export function casesText({ cases }: TestFileFragment, quote: (name: string) => string): string {
  return listed(cases.map(quote), MAX_CASES_SHOWN);
}

/** A changed file's own tests are listed even if none of them runs the change. */
export function reachesNoTest(tests: readonly TestFileFragment[]): boolean {
  return tests.every(({ reason }) => reason === 'own');
}
