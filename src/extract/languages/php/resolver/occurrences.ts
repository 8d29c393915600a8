import { Lines } from '../../../../core/graph/lines.ts';
import type { Occurrence, Relationship, ScipDocument, SymbolInformation } from '../../../formats/scip.ts';
import { DEFINITION } from '../../../scip/documents.ts';
import { type Stretch, UNSURE } from '../../../syntax/mentions.ts';

/** What the names of one file stand for. A loop is read more than once, and the last reading of a name counts. */
export class Occurrences {
  private readonly references = new Map<number, { end: number; symbols: readonly string[] }>();
  private readonly definitions = new Map<string, Stretch>();
  private readonly informations = new Map<string, SymbolInformation>();

  refer({ start, end }: Stretch, symbols: readonly string[], isUnsure = false): void {
    this.references.set(start, { end, symbols: isUnsure && symbols.length > 0 ? [...symbols, UNSURE] : symbols });
  }

  /** Of two declarations of one name, as in the arms of an `if`, the second gets no symbol. */
  define(
    { start, end }: Stretch,
    symbol: string,
    overridden: readonly string[] = [],
    types: readonly string[] = [],
  ): void {
    if (this.definitions.has(symbol)) return;
    this.definitions.set(symbol, { start, end });
    const related = (other: string, isTypeDefinition: boolean): Relationship => ({
      symbol: other,
      isReference: !isTypeDefinition,
      isImplementation: !isTypeDefinition,
      isTypeDefinition,
    });
    const relationships = [
      ...overridden.map((each) => related(each, false)),
      ...types.map((each) => related(each, true)),
    ];
    if (relationships.length > 0) this.informations.set(symbol, { symbol, kind: 0, documentation: [], relationships });
  }

  document(path: string, text: string): ScipDocument {
    const lines = new Lines(text);
    const occurrenceOf = (symbol: string, roles: number, start: number, end: number): Occurrence => {
      const [line, column] = lines.at(start);
      return { symbol, roles, range: [line - 1, column - 1, line - 1, column - 1 + end - start] };
    };
    const occurrences = [...this.definitions].map(([symbol, { start, end }]) =>
      occurrenceOf(symbol, DEFINITION, start, end),
    );
    for (const [start, { end, symbols }] of this.references)
      for (const symbol of new Set(symbols))
        if (this.definitions.get(symbol)?.start !== start) occurrences.push(occurrenceOf(symbol, 0, start, end));
    return { path, encoding: 'utf16', occurrences, symbols: [...this.informations.values()] };
  }
}
