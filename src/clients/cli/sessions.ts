import { LodeError } from '../../core/errors.ts';
import type { Paging } from '../../core/page.ts';
import {
  type CompensationPlan,
  SessionLogDocument,
  SessionsDocument,
  StartSessionDocument,
  TriggerDocument,
  UndoRevertDocument,
  ValidateDocument,
} from '../shared/generated/operations.ts';
import { fromRoot } from '../shared/paths.ts';
import {
  movedLines,
  moveLine,
  nextLines,
  sessionLine,
  undoneLines,
  validationLines,
  violationLines,
} from '../shared/sessions.ts';
import { enumValue, type TypedDocument } from '../shared/typed-document.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { localTime, moreLine, print, safe, table } from './output.ts';
import { showingProgress } from './progress.ts';

interface MoveOptions extends GlobalOptions {
  expect?: number;
  refresh?: boolean;
  task?: string;
  reason?: string;
  override?: string;
  fatal?: boolean;
}

export async function start(
  words: string[],
  options: GlobalOptions & { task?: string; scope?: string; path?: string; compensation: Lowercase<CompensationPlan> },
): Promise<void> {
  const given = options.scope ?? options.path;
  const { session } = await send(StartSessionDocument, options, (root) => ({
    title: words.length > 0 ? words.join(' ') : undefined,
    task: options.task,
    scope: given && fromRoot(given, root, true),
    compensation: enumValue(options.compensation),
  }));
  print(options, session, () => [sessionLine(session), ...nextLines(session)].map(safe));
}

export async function show(id: string, options: GlobalOptions): Promise<void> {
  const { session } = await send(SessionLogDocument, options, () => ({ id }));
  const { dataset, startedAt, compensation, checkpoint, moves, violations } = session;
  print(options, session, () =>
    [
      sessionLine(session),
      `Started ${localTime(startedAt)} in ${dataset}, with the plan ${compensation}${checkpoint ? `. Its checkpoint is snapshot ${checkpoint.snapshot}` : ''}.`,
      ...moves.map((move) => `  ${moveLine(move)}`),
      ...(violations.length > 0 ? ['Last found:', ...violationLines(violations)] : []),
      ...nextLines(session),
    ].map(safe),
  );
}

export async function list(options: GlobalOptions & Paging & { open?: boolean }): Promise<void> {
  const { open, limit, offset } = options;
  const { sessions } = await send(SessionsDocument, options, () => ({ open, limit, offset }));
  const rows = sessions.items.map(({ id, state, startedAt, dataset, task, scope, title }) =>
    [id, state, localTime(startedAt), dataset, task ?? '', scope ?? '', title ?? ''].map(safe),
  );
  print(options, sessions, () => [
    ...(sessions.total === 0
      ? [`There is no ${open ? 'open ' : ''}session.`]
      : table([['SESSION', 'STATE', 'STARTED', 'DATASET', 'TASK', 'SCOPE', ''], ...rows])),
    ...moreLine(sessions, options),
  ]);
}

export async function trigger(id: string, name: string, options: MoveOptions): Promise<void> {
  const { expect, refresh, task, reason, override, fatal } = options;
  if (fatal && name.toLowerCase() !== 'error')
    throw new LodeError('BAD_INPUT', `--fatal goes with Error, and not with ${name}.`);
  const variables = { id, trigger: name, expect, refresh, task, reason, override, recoverable: !fatal };
  const { session, move } = (await send(TriggerDocument, options, () => variables)).trigger;
  print(options, { ...session, move }, () => movedLines(session, move).map(safe));
}

export async function undo(id: string, saved: string | undefined, options: GlobalOptions): Promise<void> {
  const { undone } = await send(UndoRevertDocument, options, () => ({ id, saved }));
  print(options, undone, () => undoneLines(undone).map(safe));
}

export async function validate(
  id: string,
  name: string | undefined,
  options: MoveOptions & { check?: boolean },
): Promise<void> {
  const { refresh, task } = options;
  const { validate: answer } = await send(ValidateDocument, options, () => ({
    id,
    trigger: name,
    refresh,
    task,
  }));
  const { session, ...verdict } = answer;
  print(options, { ...session, ...verdict }, () => validationLines(answer).map(safe));
  if (options.check && !verdict.passed) process.exitCode = 1;
}

async function send<Data, Variables extends object>(
  document: TypedDocument<Data, Variables>,
  options: MoveOptions,
  variables: (root: string) => NoInfer<Variables>,
): Promise<Data> {
  const { project, dataset, root } = currentScope(options);
  const api = await openApi();
  const ask = (): Promise<Data> => api.ask(document, variables(root), { project, dataset });
  return options.refresh ? showingProgress(api, { project, dataset }, ask) : ask();
}
