import type { Page } from '../../core/page.ts';
import { listed } from '../../core/wording.ts';
import type { Meta } from '../../query/view.ts';
import {
  COMMIT,
  type CommitJson,
  commitLine,
  FORGET,
  indented,
  OBSERVATION,
  type ObservationJson,
  observationLines,
  REMEMBER,
  type RememberedJson,
  rememberedLines,
  TASK,
  TASK_IN_FULL,
  type TaskJson,
  taskLine,
  taskLines,
} from '../shared/memory.ts';
import { fromRoot } from '../shared/paths.ts';
import { ask, paging, post, type QueryOptions, within } from './ask.ts';
import { Client, currentScope, dataOf, type GlobalOptions } from './client.ts';
import { readInput } from './input.ts';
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
  const text = words.join(' ') === '-' ? new TextDecoder().decode(await readInput()) : words.join(' ');
  const about = options.about?.map((symbol) => fromRoot(symbol, scope.root, false));
  const variables = { text, about, type: options.type, tags: tagsOf(options.tag), commit: options.commit };
  const { remember: stored } = dataOf(await post<{ remember: RememberedJson }>(REMEMBER, variables, scope, options));
  print(options, { ...stored.observation, isNew: stored.isNew }, () => rememberedLines(stored).map(safe));
}

export async function forget(id: string, options: GlobalOptions & { erase?: boolean }): Promise<void> {
  const { project, dataset } = currentScope(options);
  await (await Client.open()).ask(FORGET, { id, erase: options.erase }, { project, dataset });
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
  const answer = await ask<Page<ObservationJson>>(
    'observations',
    {
      type: ['String', options.type],
      tags: ['[String!]', tagsOf(options.tag)],
      about: ['String', options.about, true],
      path: within(options.path),
      session: ['ID', options.session],
      outdated: ['Boolean', options.outdated],
      ...paging(options),
    },
    `total truncated items { ${OBSERVATION} }`,
    { ...options, session: undefined },
  );
  printList(answer, options, 'No observation matches. `lode remember` stores one.', observationLines);
}

export async function commits(
  id: string | undefined,
  options: QueryOptions & { about?: string; task?: string; author?: string },
): Promise<void> {
  type Whole = CommitJson &
    Partial<{ files: { file: string; change: string }[]; declarations: Page<{ fqn: string; change: string }> }> & {
      tasks: string[];
    };
  const more = `files { file change } declarations(limit: $limit) { total truncated items { id kind name fqn file change } }`;
  const answer = await ask<Page<Whole>>(
    'commits',
    {
      id: ['ID', id],
      about: ['String', options.about, true],
      path: within(options.path),
      task: ['ID', options.task],
      author: ['String', options.author],
      ...paging(options),
    },
    `total truncated items { ${COMMIT} parents tasks ${id === undefined ? '' : more} }`,
    options,
  );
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
  const answer = await ask<Page<TaskJson>>(
    'tasks',
    {
      id: ['ID', id],
      ready: ['Boolean', options.ready],
      status: ['String', options.status],
      parent: ['ID', options.parent],
      ...paging(options),
    },
    `total truncated items { ${id === undefined ? TASK : TASK_IN_FULL} }`,
    options,
  );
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
