import { adviceOf, verdictOf, violationLine } from '../../shared/check.ts';
import { CheckDocument } from '../../shared/generated/operations.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import { plainList } from '../rows.ts';

export async function check({ path, at }: { path?: string; at?: string }, call: Call): Promise<Reply> {
  const { answer } = await call.read(CheckDocument, { path, limit: call.limit(), fresh: at === undefined });
  const { violations, total, meta } = answer;
  const fixes = new Set(violations.map(({ policy, fix }) => `To mend ${policy}: ${fix}`));
  return {
    head: [verdictOf(answer)],
    lists: [plainList('violations', `Violations (${total})`, violations.map(violationLine), total)],
    notes: [
      ...[...fixes].slice(0, 5),
      ...(total > 0
        ? ['No baseline was read. `lode check --baseline <file>` leaves out what the project has accepted.']
        : []),
      ...adviceOf(answer),
    ],
    closing: call.closing(meta),
  };
}
