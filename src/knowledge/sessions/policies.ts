import { existsSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode, stripComments } from 'jsonc-parser';
import { z } from 'zod';
import { LodeError, messageOf } from '../../core/errors.ts';
import type { Violation } from '../../core/records/session.ts';
import { EXITS, TRIGGERS, type Trigger } from '../../core/records/session-states.ts';
import { problemOf, readText } from '../../core/text.ts';
import { nearestInCheckout } from '../../workspace/git/worktree.ts';

const FILE = '.context/policies.json';

/** Stands before the reason why the file could not be read. No text that can be read has it. */
const UNREADABLE = '\0';

const DEFAULTS = {
  task_ready: { isOn: true, on: ['StartExecution', 'ClaimTask'] },
  scope: { isOn: true, on: ['VerificationPassed'] },
  no_new_cycles: { isOn: true, on: ['VerificationPassed'] },
  no_broken_references: { isOn: true, on: ['VerificationPassed'] },
  no_new_unused: { isOn: false, on: ['VerificationPassed'] },
  boundaries: { isOn: false, on: ['VerificationPassed'] },
  require_tests: { isOn: false, on: ['VerificationPassed'] },
  clean_worktree: { isOn: false, on: ['CompletePhase'] },
} satisfies Record<string, { isOn: boolean; on: Trigger[] }>;

export type PolicyName = keyof typeof DEFAULTS;

export interface Policy {
  name: PolicyName;
  severity: Violation['severity'];
  /** The triggers that it gates. */
  on: readonly Trigger[];
  forbid: readonly { from: string; to: string; reason?: string }[];
}

const GATED = TRIGGERS.filter((trigger) => !EXITS.includes(trigger));
const pattern = z.string().trim().min(1).max(1000);
const common = {
  severity: z.enum(['error', 'warning', 'off'], 'must be "error", "warning" or "off"').default('error'),
  on: z.array(z.enum(GATED, `must be one of ${GATED.join(', ')}`)).optional(),
};
const forbid = z
  .array(
    z.strictObject({ from: pattern, to: pattern, reason: z.string().optional() }),
    'must list { "from", "to" } patterns',
  )
  .max(1000);

/** `true`, `false` and a severity are short for an object. */
function setting<Shape extends z.ZodRawShape>(shape: Shape) {
  const spelled = (value: unknown): unknown =>
    typeof value === 'boolean'
      ? { severity: value ? 'error' : 'off' }
      : typeof value === 'string'
        ? { severity: value }
        : value;
  return z.preprocess(spelled, z.strictObject(shape)).optional();
}

const settings = z.strictObject(
  {
    ...Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, setting(common)])),
    boundaries: setting({ ...common, forbid: forbid.optional() }).refine(
      (given) => !given || given.severity === 'off' || given.forbid,
      'needs "forbid", a list of { "from", "to" } patterns',
    ),
    $schema: z.string().optional(),
  },
  {
    error: ({ keys }) =>
      keys ? `${keys} is not a policy. Those are ${Object.keys(DEFAULTS).join(', ')}` : 'it must hold an object',
  },
);

/** The policies that are on in a folder, by its own file or the nearest above it in the same checkout. */
export function readPolicies(root: string): Policy[] {
  return parsePolicies(policyText(root), nearestInCheckout(root, FILE));
}

/** What is stored for a service on another machine. There too, a file that cannot be read must not pass for no policies. */
export function policyText(root: string): string {
  const file = nearestInCheckout(root, FILE);
  try {
    return existsSync(file) ? readText(file, 1, (text) => stripComments(text, ' ')) : '';
  } catch (error) {
    return UNREADABLE + messageOf(error);
  }
}

export function parsePolicies(text: string, file = FILE): Policy[] {
  if (text.startsWith(UNREADABLE)) throw new LodeError('BAD_INPUT', text.slice(UNREADABLE.length));
  const errors: ParseError[] = [];
  const json = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const broken = (problem: string): LodeError => new LodeError('BAD_INPUT', `${file} is not valid: ${problem}.`);
  if (errors[0])
    throw broken(
      `${printParseErrorCode(errors[0].error)} on line ${text.slice(0, errors[0].offset).split('\n').length}`,
    );
  const { data, error } = settings.safeParse(json === undefined ? {} : json);
  if (error) throw broken(problemOf(error));
  return Object.entries(DEFAULTS).flatMap(([name, usual]) => {
    const given = (data as Record<string, typeof data.boundaries>)[name];
    const { severity = usual.isOn ? 'error' : 'off', on = usual.on, forbid = [] } = given ?? {};
    return severity === 'off' ? [] : { name: name as PolicyName, severity, on, forbid };
  });
}
