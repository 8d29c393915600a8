import { LodeError } from '../../core/errors.ts';
import { shortFqn, words } from '../../core/wording.ts';
import { detailsOf } from '../shared/api.ts';
import { observationLines } from '../shared/memory.ts';
import { ask, listFlags, type Printable, type QueryOptions } from './ask.ts';
import {
  ContextDocument,
  type ContextEntryFragment,
  type ContextQuery,
  KlocContextDocument,
} from './generated/operations.ts';
import { bold, dim, placeOf, print, safe, sitesText } from './output.ts';
import { possibleAndFooter } from './possible.ts';

const MAX_MEMBERS_SHOWN = 30;
/** The entries in each list of a folder's map. */
const OF_FOLDER = 12;
const MAX_DOC_LINES = 3;
const SLOT_LABELS: Record<string, string> = { folded: 'from', implementations: 'may run' };

type Answer = Printable<ContextQuery['answer']>;

type ContextOptions = QueryOptions & { depth: number; impl?: boolean; direct?: boolean; withImports?: boolean };

export async function context(symbol: string, options: ContextOptions): Promise<void> {
  await ofSymbol(symbol, options).catch(async (error) => {
    const folder = error instanceof LodeError ? detailsOf(error).folder : undefined;
    if (folder === undefined) throw error;
    await (await import('./overview.ts')).overview(symbol, { ...options, limit: Math.min(options.limit, OF_FOLDER) });
  });
}

async function ofSymbol(symbol: string, options: ContextOptions): Promise<void> {
  const { depth, impl, direct, withImports } = options;
  const variables = { symbol, depth, impl, direct, withImports, ...listFlags(options) };
  if (options.json) {
    const { known, declared, ...found } = await ask(KlocContextDocument, variables, options);
    const observations = known.observations.length > 0 ? known.observations : undefined;
    const target = { ...found.target, signature: declared.self.signature ?? undefined };
    return print(options, { ...found, target, observations }, () => []);
  }
  const answer = await ask(ContextDocument, variables, options);
  print(options, answer, () => [...contextLines(answer), ...possibleAndFooter(answer.possible, answer.meta)]);
}

/** The answer of `context` for a person: the definition, what uses it, what it uses, and what was noted about it. */
export function contextLines(answer: Answer): string[] {
  const { users, dependencies, totals, truncated, meta } = answer;
  const { observations } = answer.target;
  const side = (title: string, entries: ContextEntryFragment[], total: number): string[] => {
    const shown = entries.filter(({ parent }) => parent === null).length;
    const count = shown < total ? `${shown} of ${total}` : total;
    const none = meta.complete ? 'nothing' : 'nothing that is known';
    return ['', total === 0 ? `${bold(title)} ${none}` : `${bold(title)} (${count})`, ...treeLines(entries)];
  };
  return [
    ...definitionLines(answer),
    ...side('Used by', users, totals.usedBy),
    ...side('Uses', dependencies, totals.uses),
    ...(truncated ? ['', '… The limit cut this answer: raise --limit, or page the top level with --offset'] : []),
    ...(observations.length > 0 ? ['', `${bold('Observations')} (${observations.length})`] : []),
    ...observations.flatMap(observationLines).map((line) => `  ${safe(line)}`),
  ];
}

function definitionLines({ target, declared }: Answer): string[] {
  const { kind, fqn, doc } = target;
  const listed = (label: string, types: { fqn: string }[]): string[] =>
    types.length > 0 ? [`${label} ${types.map((type) => shortFqn(type.fqn)).join(', ')}`] : [];
  const members = memberLines(declared.members);
  const rest = members.length - MAX_MEMBERS_SHOWN;
  const text = declared.self.signature ?? target.signature;
  const source = declared.sourceCallee ? shortFqn(declared.sourceCallee.fqn) : declared.sourceCall?.name;
  const details = [
    ...(text
      ? [text.replace(/\s+/g, ' ')]
      : [...listed('extends', declared.extends), ...listed('implements', declared.implements)]),
    ...listed('uses', declared.traits),
    ...(doc?.split('\n').filter(Boolean).slice(0, MAX_DOC_LINES) ?? []),
    ...(kind === 'Value' ? [words(target.detail, declared.type && `of type ${declared.type.name}`)] : []),
    ...(source ? [`from ${source}`] : []),
    ...members.slice(0, MAX_MEMBERS_SHOWN).map((member) => `  ${member}`),
    ...(rest > 0 ? [`  … ${rest} more; --json lists them`] : []),
  ];
  const place = kind === 'File' ? '' : `  ${placeOf(target)}`;
  return [`${kind} ${bold(safe(fqn))}${place}`, ...details.map((line) => `  ${safe(line)}`)];
}

/** Properties, then methods, then the rest. A function's parameters are in its signature already. */
function memberLines(members: Answer['declared']['members']): string[] {
  const [properties, methods, others] = [[], [], []] as [string[], string[], string[]];
  for (const { symbol, signature, type, modifiers } of members) {
    const tags = modifiers.filter((word) => word === 'override' || word === 'abstract');
    const written = modifiers.filter((word) => word !== 'promoted' && word !== 'abstract');
    if (symbol.kind === 'Property') properties.push(words(...written, symbol.name) + (type ? `: ${type}` : ''));
    else if (symbol.kind === 'Method')
      methods.push(words(signature ?? `${symbol.name}()`, tags.length > 0 && `[${tags.join(', ')}]`));
    else if (symbol.kind !== 'Argument') others.push(`${symbol.kind} ${symbol.name}`);
  }
  return [...properties, ...methods, ...others];
}

function treeLines(entries: readonly ContextEntryFragment[]): string[] {
  const indents = new Map<number | null, string>();
  return entries.map(({ text, file, lines, number, parent, slot }) => {
    const indent = `${indents.get(parent) ?? ''}  `;
    indents.set(number, indent);
    const label = SLOT_LABELS[slot];
    const place = file && (sitesText(lines.map((line) => ({ file, line }))) || placeOf({ file, line: null }));
    return `${indent}${label ? `${dim(label)} ` : ''}${safe(text)}${place ? `  ${dim(place)}` : ''}`;
  });
}
