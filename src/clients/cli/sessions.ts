import { LodeError } from '../../core/errors.ts';
import type { Page, Paging } from '../../core/page.ts';
import { fromRoot } from '../shared/paths.ts';
import {
  LIST,
  type MoveJson,
  movedLines,
  moveLine,
  nextLines,
  type SessionJson,
  SHOW,
  START,
  sessionLine,
  TRIGGER,
  VALIDATE,
  type ValidationJson,
  validationLines,
  violationLines,
} from '../shared/sessions.ts';
import { Client, currentScope, type GlobalOptions } from './client.ts';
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
  options: GlobalOptions & { task?: string; scope?: string; path?: string; compensation: string },
): Promise<void> {
  const given = options.scope ?? options.path;
  const { session } = await send<{ session: SessionJson }>(START, options, (root) => ({
    title: words.length > 0 ? words.join(' ') : undefined,
    task: options.task,
    scope: given && fromRoot(given, root, true),
    compensation: options.compensation.toUpperCase(),
  }));
  print(options, session, () => [sessionLine(session), ...nextLines(session)].map(safe));
}

export async function show(id: string, options: GlobalOptions): Promise<void> {
  const { session } = await send<{ session: SessionJson & { moves: MoveJson[] } }>(SHOW, options, () => ({ id }));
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
  const { sessions } = await send<{ sessions: Page<SessionJson> }>(LIST, options, () => ({ open, limit, offset }));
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
  const { session, move } = (
    await send<{ trigger: { session: SessionJson; move: MoveJson } }>(TRIGGER, options, () => variables)
  ).trigger;
  print(options, { ...session, move }, () => movedLines(session, move).map(safe));
}

export async function validate(
  id: string,
  name: string | undefined,
  options: MoveOptions & { check?: boolean },
): Promise<void> {
  const { refresh, task } = options;
  const { validate: answer } = await send<{ validate: ValidationJson }>(VALIDATE, options, () => ({
    id,
    trigger: name,
    refresh,
    task,
  }));
  const { session, ...verdict } = answer;
  print(options, { ...session, ...verdict }, () => validationLines(answer).map(safe));
  if (options.check && !verdict.passed) process.exitCode = 1;
}

async function send<Data>(query: string, options: MoveOptions, variables: (root: string) => object): Promise<Data> {
  const { project, dataset, root } = currentScope(options);
  const client = await Client.open();
  const ask = (): Promise<Data> => client.ask<Data>(query, variables(root), { project, dataset });
  return options.refresh ? showingProgress(client, { project, dataset }, ask) : ask();
}
