import { z } from 'zod';
import { clip, type Level, type List } from '../fit.ts';
import { ContextDocument, type ContextTargetFragment } from '../generated/operations.ts';
import { declarationRow, declarationsList, headingOf, numbered, oneLine } from '../rows.ts';
import { LISTING, READ_ONLY, text, tool } from '../tool.ts';
import { observationsList } from './memory.ts';
import { callerLists, none, noteOnNoCallers, possibleList, treeList, usersList } from './references.ts';

/** The lists share the budget, so each is fetched less far than one that is asked for by itself. */
const SHARED_ENTRY_CHARS = 100;
const MAX_DOC = 500;

const RELATIVES = {
  extends: 'Extends',
  implements: 'Implements',
  overrides: 'Overrides',
  extendedBy: 'Extended by',
  implementedBy: 'Implemented by',
  overriddenBy: 'Overridden by',
};

interface SourceLine {
  line: string;
  isDoc: boolean;
}

export const context = tool({
  name: 'context',
  description:
    'All about one symbol, file or folder: its source, callers or users, what it uses, members, overrides and what was remembered about it.',
  annotations: READ_ONLY,
  input: {
    symbol: z.string().describe('save, Cache.save, src/cache.ts:Cache.save, src/cache.ts or src/cache.ts:12'),
    kind: text('Class, Function, Method…'),
    ...LISTING,
  },
  async run({ symbol, kind, path, list }, call) {
    const limit = call.limit(list === undefined ? SHARED_ENTRY_CHARS : undefined);
    const { callers, usages, deps } = await call.read(ContextDocument, { symbol, kind, path, limit });
    const { target } = callers;
    const { members, signature } = target;
    const isCallable = target.kind === 'Function' || target.kind === 'Method';
    const source = sourceList(target);
    // The members outline a large class or file better than its first lines would.
    const isOutlined = members.length > 0 && (target.source?.length ?? 0) > call.budget / 2 && !list;
    const [direct, ...possible] = callerLists(callers) as [List, ...List[]];
    const others = usages.total - direct.total - callers.passedAsValue.total;
    const meta = [usages.meta, callers.meta, deps.meta].find(({ complete }) => !complete) ?? usages.meta;
    return {
      head: [
        headingOf(target),
        ...(signature && (isOutlined || !target.source) ? [clip(oneLine(signature), MAX_DOC)] : []),
        ...(target.doc && !list ? [`Doc: ${clip(oneLine(target.doc), MAX_DOC)}`] : []),
        ...(isCallable ? noteOnNoCallers(callers, path) : []),
        ...(!isCallable && usages.total + callers.indirect === 0 ? [none('users', usages.meta, path)] : []),
      ],
      lists: [
        observationsList(target.observations),
        isOutlined ? { ...source, entries: [] } : source,
        declarationsList(
          'members',
          `Members (${members.length})`,
          members.map((each) => declarationRow(each)),
        ),
        ...(isCallable
          ? [direct, ...possible]
          : [usersList(usages), ...possible.filter(({ name }) => name === 'indirect'), possibleList(usages.possible)]),
        ...Object.entries(RELATIVES).map(([name, title]) => {
          const { items, total } = target[name as keyof typeof RELATIVES];
          const rows = items.map(({ symbol }) => declarationRow(symbol));
          return declarationsList(name, total > 1 ? `${title} (${total})` : title, rows, total);
        }),
        treeList('uses', 'Uses', 'by', deps),
      ],
      notes: isCallable && others > 0 ? ['For imports and other references, call trace with relation: "usages".'] : [],
      closing: call.closing(meta),
    };
  },
});

function sourceList({ source, startLine, startColumn }: ContextTargetFragment): List<SourceLine> {
  const indent = ' '.repeat(Math.min((startColumn ?? 1) - 1, 40));
  let isOpen = false;
  // The doc comments among overloads or members can be most of a text.
  const entries = (source ? numbered(indent + source, startLine ?? 1) : []).map((line) => {
    const isDoc = /^\d+\s+\/\*\*$/.test(line) || (isOpen && /^\d+\s+\*(?!.*\*\/.|\/.)/.test(line));
    isOpen = isDoc && !line.endsWith('*/');
    return { line, isDoc };
  });
  const levels: Level<SourceLine>[] = [{ lines: (shown) => shown.map(({ line }) => line) }];
  if (entries.some(({ isDoc }) => isDoc))
    levels.push({ lacks: 'doc comments', lines: (shown) => shown.flatMap(({ line, isDoc }) => (isDoc ? [] : line)) });
  const total = entries.length;
  return { name: 'source', title: total > 20 ? `Source (${total} lines)` : 'Source', total, entries, levels };
}
