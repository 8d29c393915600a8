import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import {
  CommitsDocument,
  type CommitsQueryVariables,
  ForgetDocument,
  ObservationsDocument,
  RememberDocument,
  TasksDocument,
  type TasksQueryVariables,
} from '../../shared/generated/operations.ts';
import { commitLine, indented, observationLines, rememberedLines, taskLine, taskLines } from '../../shared/memory.ts';
import type { Call } from '../call.ts';
import { clip, type List, type Reply } from '../fit.ts';
import type { CommitFragment, MetaFragment, ObservationFragment } from '../generated/operations.ts';
import { oneLine, plainList } from '../rows.ts';
import { needed, READING, text, tool } from '../tool.ts';

const ENTRY_CHARS = 50;
const SHORT_TEXT = 200;

export const memory = tool({
  name: 'memory',
  description: 'Forgets an observation.',
  annotations: { destructiveHint: true, openWorldHint: false },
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
  async run({ action, text: said, about, type, tags, id, outdated, task, ready, path }, call) {
    if (action === 'remember') {
      const symbols = about && (await Promise.all(about.map((symbol) => call.local(symbol))));
      const variables = { text: needed(said, 'text', action), about: symbols, type, tags };
      const { remember } = await call.write(RememberDocument, variables, { isRepeatable: true });
      return { head: rememberedLines(remember) };
    }
    if (action === 'forget') {
      await call.write(ForgetDocument, { id: needed(id, 'id', action) }, { isRepeatable: true });
      return { head: [`Forgot ${id}.`] };
    }
    if (about && about.length > 1) throw new LodeError('BAD_INPUT', `${action} takes one symbol in about.`);
    const [symbol] = about ?? [];
    const limit = call.limit(ENTRY_CHARS);
    const inFull = id !== undefined;
    if (action === 'tasks') return tasks({ id, ready, inFull, limit }, call);
    if (action === 'commits') return commits({ id, about: symbol, task, path, inFull, limit }, call);
    const { answer } = await call.read(ObservationsDocument, { id, about: symbol, type, tags, outdated, path, limit });
    return replyOf(call, answer, 'observation', observationsList(answer.items, answer.total));
  },
});

export function observationsList(entries: ObservationFragment[], total = entries.length): List<ObservationFragment> {
  const shortened = (each: ObservationFragment): string[] =>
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
              lines: (shown: readonly ObservationFragment[]) => shown.flatMap(shortened),
            },
          ]
        : []),
    ],
  };
}

export function commitsList({ total, items }: { total: number; items: CommitFragment[] }): List<string> {
  return plainList('commits', `Commits (${total}), newest first`, items.map(commitLine), total);
}

async function commits(variables: CommitsQueryVariables, call: Call): Promise<Reply> {
  const { answer } = await call.read(CommitsDocument, variables);
  const [commit] = answer.items;
  if (!commit?.files || !commit.declarations || answer.total > 1)
    return replyOf(call, answer, 'commit', commitsList(answer));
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

async function tasks(variables: TasksQueryVariables, call: Call): Promise<Reply> {
  const { answer } = await call.read(TasksDocument, variables);
  const { total, items } = answer;
  const list = variables.inFull
    ? plainList('task', 'Task', items.flatMap(taskLines))
    : plainList('tasks', `Tasks (${total}), most urgent first`, items.map(taskLine), total);
  return replyOf(call, answer, 'task', list);
}

function replyOf<Entry>(
  call: Call,
  { total, meta }: { total: number; meta: MetaFragment },
  noun: string,
  list: List<Entry>,
): Reply {
  return { head: total === 0 ? [`No ${noun} matches.`] : [], lists: [list as List], closing: call.closing(meta) };
}
