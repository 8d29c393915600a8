import { z } from 'zod';
import type { Page } from '../../../core/page.ts';
import { OBSERVATION, type ObservationJson } from '../../shared/memory.ts';
import { clip, type Level, type List } from '../fit.ts';
import { DECLARED, type Declared, declarationRow, declarationsList, headingOf, numbered, oneLine } from '../rows.ts';
import { READ_ONLY, READING, text, tool } from '../tool.ts';
import { observationsList } from './memory.ts';
import {
  ABOUT,
  CALLERS,
  type Callers,
  callerLists,
  DECLARATIONS,
  none,
  noteOnNoCallers,
  type Tree,
  treeList,
  USERS,
  usersList,
} from './references.ts';

/** The lists share the budget, so each is fetched less far than one that is asked for by itself. */
const SHARED_ENTRY_CHARS = 100;
const MAX_DOC = 500;

const RELATIVES = {
  extends: ['EXTENDS, direction: OUT', 'Extends'],
  implements: ['IMPLEMENTS, direction: OUT', 'Implements'],
  overrides: ['OVERRIDES, direction: OUT', 'Overrides'],
  extendedBy: ['EXTENDS, direction: IN', 'Extended by'],
  implementedBy: ['IMPLEMENTS, direction: IN', 'Implemented by'],
  overriddenBy: ['OVERRIDES, direction: IN', 'Overridden by'],
} as const;

type Related = Page<{ symbol: Declared }>;

interface Target extends Declared, Record<keyof typeof RELATIVES, Related> {
  doc: string | null;
  source: string | null;
  startLine: number | null;
  startColumn: number | null;
  members: Declared[];
  observations: ObservationJson[];
}

interface SourceLine {
  line: string;
  isDoc: boolean;
}

const FIELDS = `
  callers(${ABOUT}, impl: true) {
    target {
      ${DECLARED} doc source startLine startColumn
      members { ${DECLARED} }
      observations { ${OBSERVATION} }
      ${Object.entries(RELATIVES).map(([name, [edge]]) => `${name}: edges(type: ${edge}, limit: $limit) { total items { symbol { ${DECLARED} } } }`)}
    }
    ${CALLERS}
  }
  usages(${ABOUT}) { ${USERS} }
  deps(${ABOUT}) { ${DECLARATIONS} }`;

export const context = tool({
  name: 'context',
  description:
    'Everything needed to work on one symbol or file: its numbered source, callers or users with their lines, what it uses, members, overrides, implementations and what was remembered about it.',
  annotations: READ_ONLY,
  input: {
    symbol: z.string().describe('save, Cache.save, src/cache.ts:Cache.save, src/cache.ts or src/cache.ts:12'),
    kind: text('Class, Interface, Function, Method, Property, Const…'),
    ...READING,
  },
  async run({ list, path }, call) {
    const { callers, usages, deps } = await call.read<{
      callers: Callers & { target: Target };
      usages: Tree;
      deps: Tree;
    }>(FIELDS, { limit: call.limit(list === undefined ? SHARED_ENTRY_CHARS : undefined) });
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
          : [usersList(usages), ...possible.filter(({ name }) => name !== 'values')]),
        ...Object.entries(RELATIVES).map(([name, [, title]]) => {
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

function sourceList({ source, startLine, startColumn }: Target): List<SourceLine> {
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
