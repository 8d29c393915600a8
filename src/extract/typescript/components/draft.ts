import { createRequire } from 'node:module';

/**
 * A piece of generated text that stands, character for character, for a piece of the original. An echo repeats a piece
 * that another span has, for the sake of its type.
 */
export type Span = [generated: number, length: number, original: number, isEcho?: true];

/** The script that stands for a component. All of it that no span covers is scaffolding. */
export class Draft {
  code = '';
  readonly spans: Span[] = [];
  /** The first syntax error in the original. */
  problem: string | undefined;

  constructor(private readonly original: string) {}

  /** Adds scaffolding. */
  add(code: string): this {
    this.code += code;
    return this;
  }

  /** Adds a piece of the original. A name may go by another spelling, as `my-prop` does by `myProp`. */
  copy(start: number, end: number, spelling = this.original.slice(start, end)): this {
    const at = this.code.length;
    if (spelling.length !== end - start) this.spans.push([at, 1, start], [at + spelling.length - 1, 1, end - 1]);
    else if (end > start) this.spans.push([at, end - start, start]);
    return this.add(spelling);
  }

  echo(start: number, code: string): this {
    this.spans.push([this.code.length, code.length, start, true]);
    return this.add(code);
  }

  /** Adds scaffolding in the midst of what is there. */
  insert(offset: number, code: string): void {
    for (const span of this.spans.filter(([generated, length]) => generated < offset && offset < generated + length)) {
      const before = offset - span[0];
      const rest: Span = [...span];
      [rest[0], rest[1], rest[2], span[1]] = [offset, span[1] - before, span[2] + before, before];
      this.spans.push(rest);
    }
    this.code = this.code.slice(0, offset) + code + this.code.slice(offset);
    for (const span of this.spans) if (span[0] >= offset) span[0] += code.length;
  }

  /** Gives a name of the scaffolding a place in the original, where it is meant without being written. */
  imply(offset: number, name: string, original: number): void {
    this.spans.push([offset, 1, original], [offset + name.length - 1, 1, original]);
  }

  /** Makes one character of the generated text scaffolding. */
  disown(offset: number): void {
    const span = this.spans.find(([generated, length]) => generated <= offset && offset < generated + length);
    if (!span) return;
    const [generated, length, original] = span;
    span[1] = offset - generated;
    this.spans.push([offset + 1, length - span[1] - 1, original + span[1] + 1]);
  }

  /** Adds a converter's output, with its spans in TypeScript's format. Those of kind 0 are copies. */
  include(code: string, mappings: readonly (readonly (number | undefined)[])[]): this {
    for (const [generated = 0, length = 0, original = 0, , kind] of mappings)
      if (kind === 0 && length > 0) this.spans.push([this.code.length + generated, length, original]);
    return this.add(code);
  }
}

/** All that is particular to one kind of component. */
export interface Converter {
  /** Throws if the text cannot be parsed. `name` is the compiler's, whose ending says which language to write. */
  convert(text: string, name: string, draft: Draft): void;
  /** The declaration files that its scaffolding needs, as specifiers. */
  helpers?: string[];
  /** The framework's package, and the one of ours that gives its types where that is not installed. */
  framework?: [name: string, standIn: string];
}

/** Converters take a second to load, and run inside the compiler's synchronous callbacks, so they are required at their first use. */
export const load = createRequire(import.meta.url);
