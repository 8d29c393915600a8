import { beforeAll, expect, test } from 'vitest';
import { STATES, TRIGGERS } from '../../../src/core/records/session-states.ts';
import { useApp } from '../../support/app.ts';
import { startSession } from '../../support/work.ts';

const app = useApp();

const WORKING = ['Ready', 'Planning', 'Executing', 'Verifying', 'PhaseComplete'];
/** `Failed` is recoverable here, and `Fatal` stands for one that is not. */
const TABLE: [triggers: string, from: string[], to: string][] = [
  ['ContextDiscovered', ['Initializing'], 'Ready'],
  ['StartPlanning', ['Ready', 'PhaseComplete'], 'Planning'],
  ['StartExecution', ['Ready', 'Planning', 'PhaseComplete'], 'Executing'],
  ['ClaimTask CompleteTask', ['Executing'], 'Executing'],
  ['StartVerification', ['Executing'], 'Verifying'],
  ['VerificationPassed', ['Verifying'], 'PhaseComplete'],
  ['VerificationFailed', ['Verifying'], 'Executing'],
  ['CompletePhase', ['PhaseComplete'], 'Completed'],
  ['Error', ['Initializing', ...WORKING, 'Suspended'], 'Failed'],
  ['Recover', ['Failed'], 'Ready'],
  ['Suspend', [...WORKING, 'Failed'], 'Suspended'],
  ['Resume', ['Suspended'], 'Planning'],
  ['Resume', ['Abandoned'], 'Ready'],
  ['TimeoutDetected', [...WORKING, 'Suspended', 'Failed'], 'Timeout'],
  ['MarkAbandoned', [...WORKING, 'Suspended', 'Failed'], 'Abandoned'],
  ['Cancel', ['Initializing', ...WORKING, 'Suspended', 'Failed'], 'Cancelled'],
  ['EndSession', ['Initializing', ...WORKING, 'Suspended', 'Failed', 'Fatal', 'Timeout'], 'Completed'],
];

let repo: Awaited<ReturnType<typeof app.indexed>>;
beforeAll(async () => {
  repo = await app.indexed({ 'a.ts': 'export const a = 1;' });
});

test('the table has every state and trigger', () => {
  expect(new Set(TABLE.flatMap(([triggers]) => triggers.split(' ')))).toEqual(new Set(TRIGGERS));
  expect(new Set(TABLE.flatMap(([, from, to]) => [...from, to]))).toEqual(new Set([...STATES, 'Fatal']));
  expect(STATES).toHaveLength(12);
});

test.each([...STATES, 'Fatal'])('every trigger in %s does what the table says', async (from) => {
  const session = await startSession(repo, { task: 'any' });
  const state = from === 'Fatal' ? 'Failed' : from;
  const put = () =>
    app.cypher(
      `MATCH (s:Session {project: $project, id: $id})
       SET s.state = $state, s.recoverable = $recoverable, s.suspendedIn = 'Planning'`,
      { project: repo.project, id: session.id, state, recoverable: from !== 'Fatal' },
    );
  await put();
  let version = 1;
  for (const trigger of TRIGGERS) {
    const [, , to] =
      TABLE.find(([triggers, states]) => triggers.split(' ').includes(trigger) && states.includes(from)) ?? [];
    if (to) {
      expect((await session.trigger(trigger)).session, trigger).toMatchObject({ state: to, version: ++version });
      await put();
    } else {
      const refusal = { code: 'REFUSED', state, version, violations: [{ policy: 'transition' }] };
      expect(await session.refused(trigger), trigger).toMatchObject(refusal);
    }
  }
  expect((await session.show()).moves).toHaveLength(version - 1);
});
