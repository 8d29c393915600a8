import { LodeError } from '../../core/errors.ts';
import type { Page } from '../../core/page.ts';
import { listed } from '../../core/wording.ts';
import {
  CommitsDocument,
  ForgetDocument,
  ObservationsDocument,
  RememberDocument,
  TasksDocument,
} from '../shared/generated/operations.ts';
import { commitLine, indented, observationLines, rememberedLines, taskLine, taskLines } from '../shared/memory.ts';
import type { Meta } from '../shared/words.ts';
import { ask, askIn, type QueryOptions } from './ask.ts';
import { currentScope, type GlobalOptions, openApi } from './client.ts';
import { readInputText } from './input.ts';
import { footer, moreLine, print, safe } from './output.ts';

interface RememberOptions extends GlobalOptions {
  about?: string[];
  type?: string;
  tag?: string[];
  commit?: string;
  fresh?: boolean;
}

export async function remember(words: string[], options: RememberOptions): Promise<void> {
  const scope = currentScope(options);
  // Node has already put that sign in the place of each byte that was not UTF-8.
  if ([...words, ...(options.tag ?? [])].some((word) => word.includes('\uFFFD')))
    throw new LodeError(
      'BAD_INPUT',
      'The text is not valid UTF-8. Set your terminal to UTF-8, or give the text on standard input with -.',
    );
  const text = words.join(' ') === '-' ? await readInputText() : words.join(' ');
  const { about, type, commit } = options;
  const variables = { text, about, type, tags: tagsOf(options.tag), commit };
  const { remember: stored } = await askIn(scope, RememberDocument, variables, options);
  print(options, { ...stored.observation, isNew: stored.isNew }, () => rememberedLines(stored).map(safe));
}

export async function forget(id: string, options: GlobalOptions & { erase?: boolean }): Promise<void> {
  const { project, dataset } = currentScope(options);
  await (await openApi()).ask(ForgetDocument, { id, erase: options.erase }, { project, dataset });
  print(options, { id, erased: options.erase === true }, () => [
    safe(
      options.erase
        ? `Erased ${id}, from the past too.`
        : `Forgot ${id}. Earlier moments still show it; --erase deletes it from those too.`,
    ),
  ]);
}

export async function observations(
  options: QueryOptions & { type?: string; tag?: string[]; about?: string; outdated?: boolean },
): Promise<void> {
  const { type, about, path, session, outdated, limit, offset } = options;
  const variables = { type, tags: tagsOf(options.tag), about, path, session, outdated, limit, offset };
  const answer = await ask(ObservationsDocument, variables, { ...options, session: undefined });
  printList(answer, options, 'No observation matches. `lode remember` stores one.', observationLines);
}

export async function commits(
  id: string | undefined,
  options: QueryOptions & { about?: string; task?: string; author?: string },
): Promise<void> {
  const { about, path, task, author, limit, offset } = options;
  const variables = { id, about, path, task, author, inFull: id !== undefined, limit, offset };
  const answer = await ask(CommitsDocument, variables, options);
  printList(answer, options, 'No commit matches.', (commit) => {
    const { message, title, tasks, files, declarations } = commit;
    if (!files || !declarations) return [commitLine(commit)];
    const body = message.slice(title.length).trim();
    return [
      commitLine(commit),
      ...(body === '' ? [] : indented(body)),
      ...(tasks.length > 0 ? [`Tasks: ${listed(tasks)}`] : []),
      `Files (${files.length})`,
      ...files.slice(0, options.limit).map(({ change, file }) => `  ${change} ${file}`),
      `Declarations (${declarations.total})`,
      ...declarations.items.map(({ change, fqn }) => `  ${change} ${fqn}`),
      ...(declarations.truncated || files.length > options.limit ? ['  … There are more: raise --limit'] : []),
    ];
  });
}

export async function tasks(
  id: string | undefined,
  options: QueryOptions & { ready?: boolean; status?: string; parent?: string },
): Promise<void> {
  const { ready, status, parent, limit, offset } = options;
  const variables = { id, ready, status, parent, inFull: id !== undefined, limit, offset };
  const answer = await ask(TasksDocument, variables, options);
  const none = `No task ${options.ready ? 'is ready' : 'matches'}. Tasks are read from Beads' export, .beads/issues.jsonl.`;
  printList(answer, options, none, (task) => (id === undefined ? [taskLine(task)] : taskLines(task)));
}

function printList<Item>(
  answer: Page<Item> & { meta: Meta },
  options: QueryOptions,
  none: string,
  linesOf: (item: Item) => string[],
): void {
  print(options, answer, () => [
    ...(answer.total === 0 ? [none] : answer.items.flatMap(linesOf).map(safe)),
    ...moreLine(answer, options),
    ...footer(answer.meta),
  ]);
}

function tagsOf(given: string[] | undefined): string[] | undefined {
  return given?.flatMap((tags) => tags.split(','));
}
