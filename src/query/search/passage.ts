import path from 'node:path';
import { groupBy } from '../../core/collections.ts';
import type { Section } from '../../core/graph/document.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { GraphNode, Range } from '../../core/graph/model.ts';
import type { Passage } from '../../core/records/passage.ts';
import { isDocument } from '../../workspace/files/kinds.ts';
import { extentOf } from '../source.ts';
import { isTitled } from '../test-files.ts';
import { hasGeneratedHeader } from './weight.ts';
import { codeWords, compoundsOf, IDENTIFIER, significantWords, termsOf, wordsOf } from './words.ts';

/** Of a body, in characters. What follows is not searched. */
const MAX_BODY = 200_000;
const EMBEDDED_NAMES = 40;
const EMBEDDED_DOC_CHARS = 200;
const EMBEDDED_SECTION_CHARS = 1000;
/** They name what is declared elsewhere. */
const IMPORTS = /^(?:import|export)\b[\w\s{},*$]{0,2000}?['"][^'"\n]{0,300}['"]/gm;

/**
 * Makes the passages of one file's nodes. Without its text they have only what the graph says. A test with a title is
 * part of the passage around it: titles read like questions, so on their own they would crowd out the code.
 */
export class CodePassages {
  private readonly nodes: Map<string | undefined, GraphNode>;
  private readonly members: Map<string | undefined, GraphNode[]>;
  private readonly lines: Lines | undefined;

  constructor(all: readonly GraphNode[], text: string | undefined) {
    const titled = new Map(all.filter(isTitled).map(({ id, parent }) => [id, parent]));
    const around = (id: GraphNode['parent']): GraphNode['parent'] =>
      id && titled.has(id) ? around(titled.get(id)) : id;
    const nodes = all.flatMap((node) => (titled.has(node.id) ? [] : { ...node, parent: around(node.parent) }));
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.members = groupBy(nodes, ({ parent }) => parent);
    this.lines = text === undefined ? undefined : new Lines(text);
  }

  of(id: string): Passage | undefined {
    const node = this.nodes.get(id);
    if (!node?.file) return undefined;
    const { kind, name, file, signature = '', doc = '' } = node;
    const owners: string[] = [];
    for (let owner = this.nodes.get(node.parent); owner?.parent; owner = this.nodes.get(owner.parent))
      owners.unshift(owner.name);
    const named = wordsOf(kind === 'File' ? path.posix.parse(name).name : name);
    const code = this.bodyOf(node).slice(0, MAX_BODY) || signature;
    const place = [...new Set(wordsOf([...owners, path.posix.parse(file).name].join(' ')))];
    const title = [kind === 'Interface' ? 'type' : kind.toLowerCase(), name, ...named, 'in', ...place].join(' ');
    const summary = doc.split(/\n\s*\n|^@/m, 1)[0]?.slice(0, EMBEDDED_DOC_CHARS);
    return {
      id,
      kind,
      name,
      file,
      generated: kind === 'File' && hasGeneratedHeader(this.lines?.text ?? ''),
      terms: {
        name: termsOf(named),
        place: termsOf([...significantWords(owners.join(' ')), ...pathWords(file)]),
        signature: termsOf(codeWords(signature)),
        doc: termsOf(significantWords(doc)),
        body: termsOf(codeWords(code)),
        compound: termsOf(compoundsOf([name, ...owners, file, doc, code].join(' '))),
      },
      embeddingText: oneLine(`${title}: ${summary} ${namesIn(code).join(' ')}`),
    };
  }

  /** A function has all its text. Any other has only the names of its members, which are passages themselves. */
  private bodyOf(node: GraphNode): string {
    const { lines } = this;
    if (!lines || !(node.span || node.kind === 'File')) return '';
    // MDX is searched by its sections.
    if (node.kind === 'File' && isDocument(node.fqn)) return '';
    const span = extentOf(node, lines);
    if (node.kind === 'Function' || node.kind === 'Method') return lines.slice(span);
    const members = (this.members.get(node.id) ?? [])
      .flatMap(({ span, name, doc }) => (span ? { span, name, doc } : []))
      .sort((a, b) => compare(a.span, b.span));
    const pieces: string[] = [];
    let from = span.slice(0, 2) as Position;
    for (const member of members) {
      const [start, end] = [member.span.slice(0, 2), member.span.slice(2)] as [Position, Position];
      if (compare(start, from) < 0 || compare(end, span.slice(2) as Position) > 0) continue;
      const before = lines.slice([...from, ...start]);
      const comment = member.doc ? before.lastIndexOf('/**') : -1;
      pieces.push(comment < 0 ? before : before.slice(0, comment), member.name);
      from = end;
    }
    pieces.push(lines.slice([...from, span[2], span[3]]));
    // Blank space must not use up the limit.
    const text = pieces.map((piece) => piece.trim()).join('\n');
    return node.kind === 'File' ? text.replace(IMPORTS, '') : text;
  }
}

export function sectionPassage(id: string, file: string, { title, text }: Pick<Section, 'title' | 'text'>): Passage {
  const above = title.split(' > ');
  const name = above.pop() as string;
  return {
    id,
    kind: 'Section',
    name: title,
    file,
    generated: hasGeneratedHeader(text.match(/<!--.*/)?.[0] ?? ''),
    terms: {
      name: termsOf(wordsOf(name)),
      place: termsOf([...significantWords(above.join(' ')), ...pathWords(file)]),
      signature: [],
      doc: [],
      body: termsOf(significantWords(text)),
      compound: termsOf(compoundsOf(`${title} ${file} ${text}`)),
    },
    embeddingText: oneLine(`${title}: ${text.replace(/^#.*/, '').slice(0, EMBEDDED_SECTION_CHARS)}`),
  };
}

type Position = [line: number, column: number];

function compare(a: Position | Range, b: Position | Range): number {
  return a[0] - b[0] || a[1] - b[1];
}

/** The first different identifiers in some code, each as its words. A model reads too few tokens to spend any on syntax. */
function namesIn(code: string): string[] {
  const names = new Set<string>();
  for (const [identifier] of code.matchAll(IDENTIFIER)) {
    const words = codeWords(identifier).join(' ');
    if (words !== '' && names.add(words).size === EMBEDDED_NAMES) break;
  }
  return [...names];
}

function pathWords(file: string): string[] {
  return significantWords(file.replace(/\.[^./]+$/, ''));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim().toWellFormed();
}
