import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import type { Page } from '../../../core/page.ts';
import type { Meta } from '../../../query/view.ts';
import { dataOf } from '../../shared/api.ts';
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
} from '../../shared/memory.ts';
import type { Call } from '../call.ts';
import { clip, type List, type Reply } from '../fit.ts';
import { oneLine, plainList } from '../rows.ts';
import { needed, READING, text, tool } from '../tool.ts';
import { WITH_META } from './references.ts';

const ENTRY_CHARS = 50;
const SHORT_TEXT = 200;

type Listed<Item> = { answer: Page<Item> & { meta: Meta } };

export const memory = tool({
  name: 'memory',
  description:
    'What the project knows beside its code. remember: store text, such as a decision, about symbols; context then shows it. forget: end one by id. observations, commits, tasks: list them, or with id show one.',
  annotations: { destructiveHint: false, openWorldHint: false },
  input: {
    action: z.enum(['remember', 'forget', 'observations', 'list', 'commits', 'tasks']),
    text: text(),
    about: z.array(z.string()).describe('Symbols').optional(),
    type: text('code, decision, context, error, summary, execution or quality_gate'),
    tags: z.array(z.string()).optional(),
    id: text(),
    outdated: z.boolean().optional(),
    task: text('For commits'),
    ready: z.boolean().describe('For tasks').optional(),
    ...READING,
  },
  async run({ action, text: said, about, type, tags, id }, call) {
    if (action === 'remember') {
      const symbols = about && (await Promise.all(about.map((symbol) => call.local(symbol))));
      const variables = { text: needed(said, 'text', action), about: symbols, type, tags };
      return {
        head: rememberedLines(dataOf(await call.post<{ remember: RememberedJson }>(REMEMBER, variables)).remember),
      };
    }
    if (action === 'forget') {
      dataOf(await call.post(FORGET, { id: needed(id, 'id', action) }));
      return { head: [`Forgot ${id}.`] };
    }
    if (about && about.length > 1) throw new LodeError('BAD_INPUT', `${action} takes one symbol in about.`);
    const given = { about: about?.[0], limit: call.limit(ENTRY_CHARS) };
    if (action === 'tasks') return tasks(call, given, id !== undefined);
    if (action === 'commits') return commits(call, given, id !== undefined);
    const { answer } = await call.read<Listed<ObservationJson>>(
      `answer: observations(id: $id, about: $about, type: $type, tags: $tags, outdated: $outdated, path: $path, limit: $limit) {
        total items { ${OBSERVATION} } ${WITH_META}
      }`,
      given,
    );
    return replyOf(call, answer, 'observation', observationsList(answer.items, answer.total));
  },
});

export function observationsList(entries: ObservationJson[], total = entries.length): List<ObservationJson> {
  const shortened = (each: ObservationJson): string[] =>
    observationLines({ ...each, text: clip(oneLine(each.text), SHORT_TEXT) });
  return {
    name: 'observations',
    title: `Observations (${total})`,
    total,
    entries,
    levels: [
      { lines: (shown) => shown.flatMap(observationLines) },
      ...(entries.some(({ text }) => text.length > SHORT_TEXT)
        ? [
            {
              lacks: 'the ends of long observations',
              lines: (shown: readonly ObservationJson[]) => shown.flatMap(shortened),
            },
          ]
        : []),
    ],
  };
}

export function commitsList({ total, items }: Page<CommitJson>): List<string> {
  return plainList('commits', `Commits (${total}), newest first`, items.map(commitLine), total);
}

async function commits(call: Call, given: Record<string, unknown>, isOne: boolean): Promise<Reply> {
  type Whole = CommitJson & {
    files: { file: string; change: string }[];
    declarations: Page<{ fqn: string; change: string }>;
  };
  const more = isOne ? 'files { file change } declarations(limit: $limit) { total items { fqn change } }' : '';
  const { answer } = await call.read<Listed<Whole>>(
    `answer: commits(id: $id, about: $about, task: $task, path: $path, limit: $limit) { total items { ${COMMIT} ${more} } ${WITH_META} }`,
    given,
  );
  const [commit] = answer.items;
  if (!isOne || !commit || answer.total > 1) return replyOf(call, answer, 'commit', commitsList(answer));
  const { files, declarations, message, title } = commit;
  const body = message.slice(title.length).trim();
  return {
    head: [commitLine(commit)],
    lists: [
      plainList('message', 'Message', body === '' ? [] : indented(body)),
      plainList(
        'declarations',
        `Declarations (${declarations.total})`,
        declarations.items.map(({ change, fqn }) => `${change} ${fqn}`),
        declarations.total,
      ),
      plainList(
        'files',
        `Files (${files.length})`,
        files.map(({ change, file }) => `${change} ${file}`),
      ),
    ],
    closing: call.closing(answer.meta),
  };
}

async function tasks(call: Call, given: Record<string, unknown>, isOne: boolean): Promise<Reply> {
  const { answer } = await call.read<Listed<TaskJson>>(
    `answer: tasks(id: $id, ready: $ready, limit: $limit) { total items { ${isOne ? TASK_IN_FULL : TASK} } ${WITH_META} }`,
    given,
  );
  const { total, items } = answer;
  const list = isOne
    ? plainList('task', 'Task', items.flatMap(taskLines))
    : plainList('tasks', `Tasks (${total}), most urgent first`, items.map(taskLine), total);
  return replyOf(call, answer, 'task', list);
}

function replyOf<Entry>(
  call: Call,
  { total, meta }: Listed<unknown>['answer'],
  noun: string,
  list: List<Entry>,
): Reply {
  return { head: total === 0 ? [`No ${noun} matches.`] : [], lists: [list as List], closing: call.closing(meta) };
}
