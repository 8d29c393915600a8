import { z } from 'zod';
import { OverviewDocument } from '../../shared/generated/operations.ts';
import { overviewHead, overviewSections } from '../../shared/overview.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import { plainList } from '../rows.ts';
import { LISTING, READ_ONLY, text, tool } from '../tool.ts';
import { check } from './check.ts';
import { hotspots } from './hotspots.ts';
import { unused } from './unused.ts';

/** What one more entry in each of a map's lists takes, with room to spare. */
const CHARS_PER_ENTRY = 850;

const REPORTS = { map, unused, hotspots, check };

export const overview = tool({
  name: 'overview',
  description:
    "Call first. map: the parts of the project or of path, its entry points, key types and tests. unused: dead code. hotspots: what changes often, and who knows it. check: the project's rules.",
  annotations: READ_ONLY,
  input: { report: z.enum(Object.keys(REPORTS) as (keyof typeof REPORTS)[]).default('map'), kind: text(), ...LISTING },
  run: ({ report, ...args }, call) => REPORTS[report](args, call),
});

export async function map({ path }: { path?: string }, call: Call): Promise<Reply> {
  const { answer } = await call.read(OverviewDocument, { path, limit: Math.ceil(call.budget / CHARS_PER_ENTRY) });
  const hasRoutes = answer.entryKinds.some(({ name }) => name === 'route');
  return {
    head: overviewHead(answer),
    lists: overviewSections(answer).map(({ name, title, rows }) =>
      plainList(
        name,
        title,
        rows.map((cells) => cells.filter(Boolean).join('  ')),
      ),
    ),
    notes: [
      `Next: overview with a part as path, context of a symbol, ${hasRoutes ? 'trace with relation: "routes", ' : ''}or search for a task.`,
    ],
    closing: call.closing(answer.meta),
  };
}
