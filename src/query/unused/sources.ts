import { groupBy, remembered } from '../../core/collections.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { rulesOf } from '../../extract/languages/all.ts';
import { componentKindOf, isCode } from '../../workspace/files/kinds.ts';
import { type Conventions, conventionsOf } from './conventions.ts';

/** A comment that a tool reads: a type, or a directive. */
const SPEAKING = /^#\s*type:|@\w+\s*\{|^\/\/(go:|export )/;
/** A call, a template's tag, the start of a function that is written in place, a bracket or comma, or what changes something. */
const TOKEN =
  /(?<starts>=>|\b(?:function|lambda|func)\b)|(?<callee>\.?[\p{L}_$][\p{L}\p{N}_$.]*)\s*(?:<[^()]{0,200}>\s*)?\(|(?<tag>[\p{L}_$][\p{L}\p{N}_$.]*)(?=")|(?<effect>\b(?:await|delete)\b|\s[-+*/|&?:]*=\s|\+\+|--|[)\]][ \t]*\(|\bnew [\w$.]+\s*(?:;|$))|[()[\]{},]/gu;
/** In a function's body, where no `=` labels an argument. */
const CHANGES = /(?<![=!<>])=(?![=>])|\bthrow\b/;
const KEYWORD = /^(async|typeof|keyof|as|satisfies|in|of|if|else|for|and|or|not|return|import|readonly|[bfru]{1,2})$/;
const KEYWORDS_BEFORE =
  /\b(?:export|default|const|let|var|function|class|interface|type|enum|namespace|module|exports\.)[\s*]*$/;
/** All that may stand between the declarations of a file that runs nothing. */
const DECLARING =
  /\b(?:import|export)\b[^;'"()=]*\bfrom\s*(["']) *\1|\bexport\s*(?:type\s*)?\{[^{}]*\}|\bexport\s+default\s+[\w$]+|\b(?:export|default|const|let|var|declare)\b|^[ \t]*(?:from \S+ )?import (?!["'])(?:\([^()]*\)|.*)|^if TYPE_CHECKING:|\b(?:module\.)?exports(?:\.[\w$]+)?\s*=\s*(?:\{[\w$\s,:]*\}|[\w$]*)/gm;

/** The text of one file, with its comments and strings told apart from its code. */
export class Source {
  readonly lines: Lines;
  /** The text with spaces in place of comments, and of what strings hold. */
  readonly code: string;
  /** The text with spaces in place of comments. */
  readonly uncommented: string;
  private words?: Map<string, RegExpExecArray[]>;

  constructor(
    readonly file: string,
    text: string,
  ) {
    this.lines = new Lines(text);
    // A quote in markup starts no string.
    const tokens = isCode(file) && !componentKindOf(file) ? rulesOf(file).indirection.tokens : undefined;
    const [code, uncommented] = [[], []] as [string[], string[]];
    let end = 0;
    for (const { 0: token, index, groups } of tokens ? text.matchAll(tokens) : []) {
      const [between, quote] = [text.slice(end, index), groups?.quote];
      const isComment = !quote && /^(#|\/[/*])/.test(token) && !SPEAKING.test(token);
      code.push(between, quote && token.length > 1 ? `"${blank(token.slice(2))}"` : blank(token));
      uncommented.push(between, isComment ? blank(token) : token);
      end = index + token.length;
    }
    this.code = code.join('') + text.slice(end);
    this.uncommented = uncommented.join('') + text.slice(end);
  }

  get isModule(): boolean {
    return /(^|;)[ \t]*(import|export)\b/m.test(this.code);
  }

  /** Of a component, only a quote before it on its line tells. */
  isInString(offset: number): boolean {
    if (!componentKindOf(this.file)) return this.code[offset] === ' ';
    return /["'`][\w./@~-]*$/.test(this.code.slice(Math.max(0, offset - 200), offset));
  }

  /** Where a name stands in the code as a whole word. */
  offsetsOf(name: string): readonly number[] {
    this.words ??= groupBy([...this.code.matchAll(/[\p{L}\p{N}_$]+/gu)], ([word]) => word);
    return (this.words.get(name) ?? []).map(({ index }) => index);
  }

  /** Where a declaration starts and ends. */
  extentOf({ span, range }: GraphNode): [start: number, end: number] {
    const [line = 1, column = 1, endLine = 1, endColumn = 1] = span ?? range ?? [];
    return [this.lines.offset(line, column), this.lines.offset(endLine, endColumn)];
  }

  /** Whether it stands inside a larger expression or list, from which it cannot be taken. */
  isInExpression(node: GraphNode): boolean {
    const [start] = this.extentOf(node);
    return !componentKindOf(this.file) && /([(,=[?&|]|=>)\s*$/.test(this.code.slice(Math.max(0, start - 200), start));
  }

  /** Whether a statement of a script declares it. What is a value in an object has the name of its key, and is none. */
  isStatement({ range }: GraphNode): boolean {
    const offset = this.lines.offset(range?.[0] ?? 1, range?.[1] ?? 1);
    return KEYWORDS_BEFORE.test(this.code.slice(Math.max(0, offset - 200), offset));
  }

  /** The code of a declaration. */
  codeOf(node: GraphNode): string {
    return this.code.slice(...this.extentOf(node));
  }

  /** Whether loading the file runs a statement, apart from these declarations at its top. */
  runs(declarations: readonly GraphNode[]): boolean {
    if (componentKindOf(this.file)) return false;
    return /[^\s;,"]/.test(this.without(0, this.code.length, declarations).replace(DECLARING, ''));
  }

  /** Whether it exports anything but these declarations at its top. */
  passesOn(declarations: readonly GraphNode[]): boolean {
    const own = new Set(declarations.map(({ name }) => name));
    const rest = this.without(0, this.code.length, declarations);
    const lists = [...rest.matchAll(/\bexport\s*(?:(?:type\s*)?\{([^{}]*)\}|default[ \t]+([\w$]+))/g)];
    const names = lists.flatMap(
      ([, list, name]) => name ?? list?.match(/(?<=(?:^|,)\s*(?:type\s+)?)(?!type\s)[\w$]+/g) ?? [],
    );
    return (
      /\bexport\s*(type\s*)?(\*|\{[^{}]*\}\s*from\b)|\bexports\b/.test(rest) || names.some((name) => !own.has(name))
    );
  }

  /** Whether a variable is bound by a statement of its own, whose value is made with no effect. */
  isInert(variable: GraphNode, members: readonly GraphNode[]): boolean {
    const [start, end] = this.extentOf(variable);
    const [line = 1, column = 1, endLine = 1, endColumn = 1] = variable.range ?? [];
    const before = this.code.slice(this.lines.offset(line, 1), this.lines.offset(line, column));
    const isDefault = variable.name === 'default';
    const after = this.without(isDefault ? start : this.lines.offset(endLine, endColumn), end, members);
    const isAlone =
      /^[\w\s.<>[\]]*$/.test(before) &&
      !/\b(for|as|with)\b/.test(before) &&
      !/^\s*[,}\])]/.test(after) &&
      // As in `a = b = 1`.
      !members.some(({ kind }) => kind === 'Const');
    const value = isDefault ? after : after.replace(/^[\s\S]*?=(?!>)/, '');
    return (isAlone || isDefault) && !hasEffect(value, conventionsOf(this.file));
  }

  private without(start: number, end: number, declarations: readonly GraphNode[]): string {
    const extents = declarations.map((each) => this.extentOf(each)).sort(([a], [b]) => a - b);
    let [rest, from] = ['', start];
    for (const [own, next] of extents) {
      rest += `${this.code.slice(from, Math.max(from, Math.min(own, end)))} `;
      from = Math.max(from, next);
    }
    return rest + this.code.slice(from, Math.max(from, end));
  }
}

/** Every stored text of a snapshot. */
export class Sources {
  private readonly made = new Map<string, Source>();

  static async of(reader: GraphReader): Promise<Sources> {
    const files = await reader.filesContaining('');
    const texts = await Promise.all(files.map((file) => reader.text(file)));
    return new Sources(new Map(files.flatMap((file, at) => (texts[at] === undefined ? [] : [[file, texts[at]]]))));
  }

  private constructor(readonly texts: ReadonlyMap<string, string>) {}

  /** An index file may have come without its sources. */
  get(file: string | null): Source | undefined {
    const text = this.texts.get(file ?? '');
    return file === null || text === undefined ? undefined : remembered(this.made, file, () => new Source(file, text));
  }
}

/** What a function that is written in place calls is not called yet, unless it is given to one that is `eager`. */
function hasEffect(expression: string, { pure, eager, acts }: Conventions): boolean {
  /** For each open bracket, whether it is that of an eager call. */
  const open: boolean[] = [];
  let functionAt: number | undefined;
  let [run, end, isCalledBack] = ['', 0, false];
  for (const { 0: token, index, groups: { starts, tag, callee = tag, effect } = {} } of expression.matchAll(TOKEN)) {
    const text = expression.slice(end, index + token.length);
    end = index + token.length;
    if (functionAt === undefined) run += text;
    if (functionAt === undefined && isCalledBack && CHANGES.test(text)) return true;
    if (/^[)\]}]/.test(token)) open.pop();
    isCalledBack &&= open.includes(true);
    const depth = open.length;
    if (functionAt !== undefined && (depth < functionAt || (depth === functionAt && token === ',')))
      functionAt = undefined;
    if (functionAt === undefined) {
      if (effect || (callee && !KEYWORD.test(callee) && !pure?.test(callee))) return true;
      if (starts && open.at(-1)) isCalledBack = true;
      else if (starts) functionAt = depth;
      // Go calls a function literal with no parentheses around it.
    } else if (starts === undefined && depth === functionAt && token === '(' && /\}\(\)\s*$/.test(expression))
      return true;
    // Parentheses around a function do not put off its call.
    if (/[([{]$/.test(token)) open.push(callee ? eager?.test(callee) === true : token === '(' && open.at(-1) === true);
  }
  return acts?.test(functionAt === undefined ? run + expression.slice(end) : run) === true;
}

function blank(text: string): string {
  return text.replace(/[^\r\n]/g, ' ');
}
