import { GAPS, type Gap, type GapCode } from '../../../core/graph/gaps.ts';
import { fileIdentity, isBodyId, ownerId } from '../../../core/graph/ids.ts';
import { MENTION_FORMS, type StoredMention, type TextFile } from '../../../core/graph/mentions.ts';
import {
  EDGE_TYPES,
  type Edge,
  type GraphNode,
  type Identity,
  NODE_KINDS,
  type NodeKind,
  ROLES,
  type Site,
  type Summary,
  type Unresolved,
} from '../../../core/graph/model.ts';
import * as field from './fields.ts';
import { invalid, isGiven, type Row } from './fields.ts';
import { fileSymbol, isInvocation } from './format.ts';

/* Each function reads one line of a file that we wrote, and checks all that the line alone can show. */

const GAP_CODES = Object.keys(GAPS) as GapCode[];
/** Far above any name that we write, and below what Neo4j can index. */
const MAX_NAME_LENGTH = 1000;

/** A declaration still lacks its parent, and a Call its `arguments`, as those are in edges. */
export function nodeOf(row: Row): GraphNode & { file: string } {
  const id = field.nodeId(row.id, "a node's id");
  const kind = field.oneOf(NODE_KINDS, row.kind, "a node's kind");
  if (isBodyId(id) !== isBodyKind(kind)) throw invalid(`the id ${id} has the wrong form for a node of kind ${kind}`);
  const file = pathOf(row.file);
  if (kind === 'File' && id !== fileIdentity(file).id) throw invalid(`the id ${id} is not that of the file ${file}`);
  const node: GraphNode & { file: string } = {
    id,
    kind,
    name: nameOf(row.name),
    fqn: field.text(row.fqn, "a node's fqn"),
    file,
  };
  if (isBodyId(id)) node.parent = ownerId(id);
  const detail = kind === 'Call' ? row.call_kind : kind === 'Value' ? row.value_kind : row.detail;
  if (isGiven(detail)) node.detail = field.text(detail, "a node's detail");
  if (isInvocation(kind, node.detail) && node.name.endsWith('()')) node.name = node.name.slice(0, -2);
  if (isGiven(row.range)) node.range = field.range(row.range, "a node's range");
  if (isGiven(row.enclosing_range)) node.span = field.range(row.enclosing_range, "a node's enclosing_range");
  Object.assign(node, field.documentation(row.documentation));
  if (row.symbol && !(kind === 'File' && row.symbol === fileSymbol(file)))
    node.symbol = field.text(row.symbol, "a node's symbol");
  if (isGiven(row.exported)) node.exported = row.exported === true;
  if (isGiven(row.hash)) node.hash = field.text(row.hash, "a node's hash");
  if (isGiven(row.position)) node.position = field.count(row.position, "a node's position");
  if (isGiven(row.parameters)) node.parameters = textsOf(row.parameters, "a Call's parameters");
  if (isGiven(row.type)) node.type = field.text(row.type, "a Value's type");
  return node;
}

/** The texts of a Call's arguments, from its `arguments` key and the rows of its `argument` edges. */
export function argumentsOf(listed: unknown, passed: readonly Row[]): string[] | undefined {
  const written = passed.filter(({ expression }) => isGiven(expression));
  if (!isGiven(listed) && written.length === 0) return undefined;
  const texts = textsOf(listed ?? [], "a Call's arguments");
  const limit = isGiven(listed) ? texts.length : written.length;
  for (const edge of written) {
    const position = field.count(edge.position, "an argument's position");
    if (position >= limit) throw invalid(`the argument at position ${position} lies beyond its Call's arguments`);
    texts[position] = field.text(edge.expression, "an argument's expression");
  }
  return Array.from(texts, (text) => text ?? '');
}

export function sourceTextOf({ text }: Row): string | undefined {
  return isGiven(text) ? field.text(text, "a File's text") : undefined;
}

export function edgeOf(row: Row): Edge {
  const type = field.oneOf(EDGE_TYPES, row.type, "an edge's type");
  const source = field.nodeId(row.source, "an edge's source");
  const target = field.nodeId(row.target, "an edge's target");
  if (type === 'argument')
    return { type, source, target, position: field.count(row.position, "an argument's position") };
  if (type !== 'uses') return { type, source, target };
  if (isBodyId(source)) throw invalid(`a uses edge starts at ${source}, which is neither a File nor a declaration`);
  const { line, col } = field.row(row.location, "a use's location");
  const sites = [[line, col, row.role], ...field.list(row.more_sites ?? [], "a use's more_sites")].map(siteOf);
  return { type, source, target, sites };
}

export function externalOf(row: Row): Identity {
  const id = field.nodeId(row.id, "an external's id");
  const kind = field.oneOf(NODE_KINDS, row.kind, "an external's kind");
  if (isBodyId(id) || isBodyKind(kind)) throw invalid(`the external ${id} is not a declaration`);
  const file = isGiven(row.file) ? pathOf(row.file) : null;
  const external: Identity = { id, kind, name: nameOf(row.name), fqn: field.text(row.fqn, "an external's fqn"), file };
  if (isGiven(row.package)) external.package = field.text(row.package, "an external's package");
  return external;
}

export function unresolvedOf(row: Row): Unresolved {
  const source = field.nodeId(row.source, "an unresolved reference's source");
  if (isBodyId(source))
    throw invalid(`an unresolved reference starts at ${source}, which is neither a File nor a declaration`);
  return { source, name: nameOf(row.name), sites: field.list(row.sites, "a reference's sites").map(siteOf) };
}

export function summaryOf(gaps: readonly Row[], packages: readonly Row[]): Summary {
  return {
    gaps: gaps.map(gapOf),
    packages: Object.fromEntries(
      packages.map(({ name, folder }) => [
        field.text(name, "a package's name"),
        folder === '' ? folder : pathOf(folder),
      ]),
    ),
  };
}

export function textFileOf({ file, mentions, text }: Row): TextFile {
  const mentionOf = (entry: unknown): StoredMention => {
    const [name, line, column, form, qualifier] = field.list(entry, 'a mention');
    const mention: StoredMention = [
      field.text(name, "a mention's name"),
      field.count(line, "a mention's line"),
      field.count(column, "a mention's column"),
      field.oneOf(MENTION_FORMS, form, "a mention's form"),
    ];
    if (field.isGiven(qualifier)) mention.push(field.text(qualifier, "a mention's qualifier"));
    return mention;
  };
  return {
    file: pathOf(file),
    mentions: field.list(mentions, "a text file's mentions").map(mentionOf),
    text: field.isGiven(text) ? field.text(text, "a file's text") : undefined,
  };
}

function gapOf({ code, message, file }: Row): Gap {
  const gap: Gap = {
    code: field.oneOf(GAP_CODES, code, "a gap's code"),
    message: field.text(message, "a gap's message"),
  };
  if (isGiven(file)) gap.file = field.text(file, "a gap's file");
  return gap;
}

function siteOf(value: unknown): Site {
  const [line, column, role] = field.list(value, 'a site');
  return [
    field.count(line, "a site's line") + 1,
    field.count(column, "a site's column") + 1,
    field.oneOf(ROLES, role, "a site's role"),
  ];
}

function pathOf(value: unknown): string {
  const path = field.text(value, 'a path');
  if (!field.isInsideRoot(path)) throw invalid(`the path ${field.shown(path)} is not inside the project`);
  return path;
}

function nameOf(value: unknown): string {
  const name = field.text(value, 'a name');
  if (name.length > MAX_NAME_LENGTH) throw invalid(`a name is longer than ${MAX_NAME_LENGTH} characters`);
  return name;
}

function textsOf(value: unknown, what: string): string[] {
  return field.list(value, what).map((entry) => field.text(entry ?? '', `one of ${what}`));
}

function isBodyKind(kind: NodeKind): boolean {
  return kind === 'Argument' || kind === 'Call' || kind === 'Value';
}
