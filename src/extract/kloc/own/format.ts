import type { Description, NodeKind } from '../../../core/graph/model.ts';

/** Raise `format` with any change that the last release would misread. It is counted apart from the format of the store. */
export const GENERATOR = { name: 'lodegraph', format: 2 };

/** The first line of a file that we write. A graph without texts needs nothing that format 1 lacks. */
export function headerOf(hasTexts: boolean): string {
  const generator = { ...GENERATOR, format: hasTexts ? GENERATOR.format : 1 };
  return `{"version":"2.0","metadata":${JSON.stringify({ generator })},\n`;
}

export function hasOwnHeader(text: string): boolean {
  return text.startsWith(headerOf(true)) || text.startsWith(headerOf(false));
}

const SECTIONS = ['nodes', 'edges', 'externals', 'external_edges', 'unresolved', 'gaps', 'packages'] as const;
export type SotSection = (typeof SECTIONS)[number] | 'texts';

/** The lists that follow it, in their order. Each has one entry a line. */
export function sectionNames(hasTexts: boolean): readonly SotSection[] {
  return hasTexts ? [...SECTIONS, 'texts'] : SECTIONS;
}

export const FENCE = '```';

const INVOCATIONS = new Set<unknown>(['method', 'method_static', 'constructor', 'function']);

export function sectionStart(section: SotSection): string {
  return `"${section}":[`;
}

/** The last line, which holds the CRC-32 of all before it. */
export function footer(checksum: number): string {
  return `"checksum":"${checksum.toString(16).padStart(8, '0')}"}\n`;
}

/** Whether sot.json puts `()` after its name. */
export function isInvocation(kind: NodeKind, detail: Description['detail']): boolean {
  return kind === 'Call' && INVOCATIONS.has(detail);
}

export function fileSymbol(path: string): string {
  return `file:${path}`;
}
