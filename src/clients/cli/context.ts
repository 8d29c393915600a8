import type { Definition, Entry, MemberRef } from '../../query/context/shapes.ts';
import { shortFqn as short } from '../../query/context/spelling.ts';
import { observationLines } from '../shared/memory.ts';
import { ask, listFlags, type Printable, type QueryOptions } from './ask.ts';
import { ContextDocument, type ContextQuery } from './generated/operations.ts';
import { bold, dim, footer, placeOf, print, safe, sitesText } from './output.ts';

const MAX_MEMBERS_SHOWN = 30;
const MAX_DOC_LINES = 3;
/** An entry's own text says these already. */
const EVIDENT = new Set([
  'method_call',
  'static_call',
  'function_call',
  'constructor_call',
  'property_access',
  'static_property',
]);

/** What lies in the fields that the schema calls JSON. */
interface Trees {
  definition: Definition;
  usedBy: Entry[];
  uses: Entry[];
}

type Answer = Printable<ContextQuery['answer']> & Trees;

export async function context(
  symbol: string,
  options: QueryOptions & { depth: number; impl?: boolean; direct?: boolean; withImports?: boolean },
): Promise<void> {
  const { depth, impl, direct, withImports } = options;
  const variables = { symbol, depth, impl, direct, withImports, ...listFlags(options) };
  const { known, ...found } = (await ask(ContextDocument, variables, options)) as Answer;
  const observations = known.observations.length > 0 ? known.observations : undefined;
  const json = { ...found, target: { ...found.target, signature: found.definition.signature }, observations };
  print(options, json, () => [
    ...contextLines(json),
    ...(observations ? ['', `${bold('Observations')} (${observations.length})`] : []),
    ...known.observations.flatMap(observationLines).map((line) => `  ${safe(line)}`),
    ...footer(json.meta),
  ]);
}

/** The answer of `context` for a person: the definition, then what uses it and what it uses. */
export function contextLines({ definition, usedBy, uses, totals, truncated, meta }: Omit<Answer, 'known'>): string[] {
  const side = (title: string, entries: Entry[], total: number): string[] => {
    const count = entries.length < total ? `${entries.length} of ${total}` : total;
    const none = meta.complete ? 'nothing' : 'nothing that is known';
    return ['', total === 0 ? `${bold(title)} ${none}` : `${bold(title)} (${count})`, ...treeLines(entries, '  ')];
  };
  return [
    ...definitionLines(definition),
    ...side('Used by', usedBy, totals.usedBy),
    ...side('Uses', uses, totals.uses),
    ...(truncated ? ['', '… The limit cut this answer: raise --limit, or page the top level with --offset'] : []),
  ];
}

function definitionLines(definition: Definition): string[] {
  const { kind, fqn, signature, declaration, doc, type, source } = definition;
  const listed = (label: string, names: string[] = []): string[] =>
    names.length > 0 ? [`${label} ${names.map(short).join(', ')}`] : [];
  const members = [
    ...(definition.properties ?? []).map(
      (property) =>
        words(property.visibility, property.static && 'static', property.readonly && 'readonly', property.name) +
        (property.type ? `: ${property.type}` : ''),
    ),
    ...(definition.methods ?? []).map(({ name, signature, tags }) =>
      words(signature ?? `${name}()`, tags && `[${tags.join(', ')}]`),
    ),
    ...(definition.members ?? []).map((member) => `${member.kind} ${member.name}`),
  ];
  const rest = members.length - MAX_MEMBERS_SHOWN;
  const text = signature ?? declaration;
  const parents = definition.extendsAll ?? (definition.extends ? [definition.extends] : []);
  const details = [
    ...(text
      ? [text.replace(/\s+/g, ' ')]
      : [...listed('extends', parents), ...listed('implements', definition.implements)]),
    ...listed('uses', definition.uses_traits),
    ...(doc?.split('\n').filter(Boolean).slice(0, MAX_DOC_LINES) ?? []),
    ...(definition.value_kind
      ? [words(definition.value_kind, typeof type === 'object' && `of type ${type.name}`)]
      : []),
    ...(source ? [`from ${short(source.method_fqn)}`] : []),
    ...members.slice(0, MAX_MEMBERS_SHOWN).map((member) => `  ${member}`),
    ...(rest > 0 ? [`  … ${rest} more; --json lists them`] : []),
  ];
  const place = kind === 'File' ? '' : `  ${placeOf(definition)}`;
  return [`${kind} ${bold(safe(fqn))}${place}`, ...details.map((line) => `  ${safe(line)}`)];
}

function treeLines(entries: readonly Entry[], indent: string): string[] {
  return entries.flatMap((entry) => [
    `${indent}${safe(entryText(entry))}${entry.file === null ? '' : `  ${dim(placeText(entry))}`}`,
    ...(entry.folded ?? []).flatMap((inner) => asideLines('from', inner, indent)),
    ...(entry.implementations ?? []).flatMap((inner) => asideLines('may run', inner, indent)),
    ...treeLines(entry.children, `${indent}  `),
  ]);
}

function asideLines(label: string, entry: Entry, indent: string): string[] {
  const [first = '', ...rest] = treeLines([entry], `${indent}  `);
  return [`${indent}  ${dim(label)} ${first.trimStart()}`, ...rest];
}

function entryText(entry: Entry): string {
  const { member_ref: reference, source_call: call } = entry;
  if (call) return `${entry.variable_name} = ${entryText(call)}`;
  const name = entry.kind === 'File' ? '(top level)' : short(entry.fqn);
  const type = reference?.reference_type ?? entry.refType;
  const note = words(
    type !== undefined && !EVIDENT.has(type) && type.replace('_', ' '),
    entry.write && storedText(entry) === undefined && 'write',
    entry.property,
    entry.via ? `via ${short(entry.via)}` : entry.via_interface && 'implementation',
    entry.accessCount !== undefined && `accessed ${entry.accessCount}× by ${entry.methodCount}`,
  );
  const tail = note === '' ? '' : ` [${note}]`;
  if (!reference) return [name, briefText(entry)].filter(Boolean).join(': ') + tail;
  const code = codeText(entry, reference) + assigned(entry);
  const isUser = reference.target_fqn !== entry.fqn;
  if (isUser) return `${name}: ${code}${tail}`;
  const hidesTarget =
    (reference.access_chain && !code.startsWith(name.replace('()', ''))) ||
    entry.instantiates ||
    type === 'constructor_call';
  return hidesTarget ? `${code} → ${name}${tail}` : code + tail;
}

/** The reference much as it is written, with each argument under its parameter's name. */
function codeText(entry: Entry, { target_name, target_fqn, access_chain, reference_type }: MemberRef): string {
  const passed = (entry.arguments ?? []).map(({ param_name, value_expr }) => argumentText(param_name, value_expr));
  const list = `(${passed.join(', ')})`;
  if (reference_type === 'constructor_call') return `super${list}`;
  if (reference_type === 'instantiation')
    return `new ${entry.instantiates ?? short(target_fqn).replace(/(::__construct\(\)|\.constructor)$/, '')}${list}`;
  const isCall = reference_type.endsWith('_call');
  const member = target_name.replace(/\(\)$/, '');
  if (access_chain === undefined) return short(target_fqn).replace(/\(\)$/, '') + (isCall ? list : '');
  // A function in a variable is its own receiver.
  if (reference_type === 'function_call') return access_chain + list;
  return joined(entry, access_chain, member, reference_type) + (isCall ? list : '');
}

function briefText(entry: Entry): string {
  const { on, callee, args, refType, expression } = entry;
  const passed = Object.entries(args ?? {}).map(([key, text]) =>
    argumentText(key.startsWith('#') ? null : (key.split(/[.:]/).at(-1) as string), text),
  );
  const isCall = passed.length > 0 || callee?.endsWith('()');
  const list = entry.write ? assigned(entry) : isCall ? `(${passed.join(', ')})` : '';
  const member = entry.instantiates
    ? `new ${entry.instantiates}`
    : refType === 'instantiation' && list !== ''
      ? 'new'
      : callee?.replace(/\(\)$/, '');
  if (member !== undefined && refType !== 'function_call' && on !== undefined)
    return joined(entry, on, member, refType) + list;
  return words((member ?? '') + list, on !== undefined && `on ${on.replace(/ \([^()]*\)(?=,|$)/g, '')}`, expression);
}

function storedText({ write, arguments: passed, args = {} }: Entry): string | undefined {
  return write && (passed?.[0]?.value_expr ?? Object.values(args)[0]);
}

function assigned(entry: Entry): string {
  const text = storedText(entry);
  return text === undefined ? '' : ` = ${argumentText(null, text)}`;
}

function joined({ file }: Entry, chain: string, member: string, type: string | undefined): string {
  if (file?.endsWith('.rs') && type?.startsWith('static')) return `${chain}::${member}`;
  if (!/\.(php|phtml)$/.test(file ?? '')) return `${chain}.${member}`;
  return type?.startsWith('static') ? `${chain}::${member}` : `${chain}->${member.replace(/^\$/, '')}`;
}

function argumentText(parameter: string | null, text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return parameter === null || parameter === line ? line : `${parameter}: ${line}`;
}

function placeText({ file, line, sites }: Entry): string {
  if (!sites || file === null) return placeOf({ file, line: line ?? null });
  return sitesText(sites.map(({ line }) => ({ file, line })));
}

function words(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}
