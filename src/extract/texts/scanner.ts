import { boundedName } from '../../core/graph/ids.ts';
import { Lines } from '../../core/graph/lines.ts';
import {
  ANY_NAME,
  isDistinctive,
  type MentionForm,
  moduleNameOf,
  type StoredMention,
} from '../../core/graph/mentions.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import { type Indirection, PLAIN_INDIRECTION } from '../languages/indirection.ts';
import type { Outlining } from '../languages/outlined/outlining.ts';
import { codeInMarkup } from './markup.ts';
import type { Script } from './scripts.ts';

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const ONE_NAME = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
const CALLED = /(?<![\w$\\])([A-Za-z_$][\w$]{2,100})\(/g;
const QUALIFIED = /^[\p{L}\p{N}_$@./-]+(?:(?:::?|#)[\p{L}_$][\p{L}\p{N}_$.]*)*(?:\(\))?$/u;
/** `App\Mail\Sender::send` or `OrderController@show`. A string may have each backslash twice. */
const WITH_BACKSLASHES = /(?<![\w\\])\\{0,2}(?:[A-Z]\w*\\{1,2})+[A-Z]\w*(?:(?:::|@)\w+)?|\b[A-Z]\w+@[a-z]\w*(?![\w.])/g;
const PATH = /^[\w@~./*{},[\]-]+$/;
const DATA_FILE = /\.(json|ya?ml|toml|ini|cfg|xml|html?|css|md|txt|csv|log|png|svg|com|org|net|io)$/;
const SETTING_WORD =
  /(?<=^|\s)#.*|\/\/ .*|[a-z]+:\/\/\S*|([\p{L}\p{N}_$@./*~-]+(?:(?:::?|#)[\p{L}_$][\p{L}\p{N}_$.]*)*)/gmu;

/** What stands before a string that names no code, or that a front end reads: an import, a test's title, a key, a comparison. */
const NAMES_NOTHING =
  /(?:\b(?:from|import|case)\s*|\b(?:require|import|describe|it|test|suite|Run|Error|log|Symbol|for)(?:\.\w+)?\(\s*|[\w)\].]\[|[=!]=\s*|\|\s*)$/;
/** The keys whose value is a script that a test runner loads. Its path may lack an ending. */
const RUNNER_SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|(?:testE|e)nvironment|snapshotSerializers|supportFile)["']?\s*:\s*(?:\[[^\]]*)?(?:[\w.]+\((?:__dirname,\s*)?)?$/;
const IN_CODE = new Set<MentionForm>(['name', 'call', 'member']);
const CONTEXT = 120;
const MAX_NAME = 300;

/** Collects the mentions in one file. It works on the text alone, so it reads any language, and never fails. */
export class Scanner {
  private readonly found: [offset: number, name: string, form: MentionForm, qualifier?: string][] = [];
  private readonly words = new Set<string>();

  constructor(private readonly text: string) {}

  mentions(): StoredMention[] {
    const lines = this.found.length > 0 ? new Lines(this.text) : undefined;
    return this.found
      .sort((a, b) => a[0] - b[0])
      .map(([offset, name, form, qualifier]) => {
        const [line, column] = (lines as Lines).at(offset);
        const mention: StoredMention = [boundedName(name), line, column, form];
        if (qualifier) mention.push(boundedName(qualifier));
        return mention;
      });
  }

  /** A file that a front end reads, which has dealt with the names outside its strings and comments. */
  source(language: Indirection): void {
    const { text } = this;
    const blanked: [start: number, end: number][] = [];
    for (const { 0: token, index, groups } of text.matchAll(language.tokens)) {
      blanked.push([index, index + token.length]);
      if (groups?.quote) this.string(index, token, groups.quote, language);
    }
    for (const [start, end] of language.examples?.(text) ?? []) this.code(start, end, language);
    let next = 0;
    const computed = language.computed.flatMap((pattern) => [...text.matchAll(pattern)]);
    for (const { index, groups = {} } of computed.sort((a, b) => a.index - b.index)) {
      while ((blanked[next]?.[1] ?? Number.POSITIVE_INFINITY) <= index) next++;
      if ((blanked[next]?.[0] ?? Number.POSITIVE_INFINITY) <= index) continue;
      const { module, self, called, prefix } = groups;
      const form = module ? 'computed_import' : (`${self ? 'own' : 'other'}_${called ? 'call' : 'read'}` as const);
      this.found.push([index, ANY_NAME, form, module && prefix ? language.modulePath(prefix) : prefix]);
    }
  }

  /** What a question needs to tell the scopes of a language that is only outlined. */
  outlined(outlining: Outlining): void {
    for (const each of outlining.mentionsIn(this.text)) this.found.push(each);
  }

  /** A component, whose names a front end has dealt with too. In its template, only strings and the scripts that it loads count. */
  component(scripts: readonly Script[], language: Indirection): void {
    const isInScript = (offset: number): boolean => scripts.some(({ start, end }) => start <= offset && offset < end);
    const template = new Scanner(this.text);
    template.markup();
    for (const each of template.found) if (!isInScript(each[0]) && !IN_CODE.has(each[2])) this.found.push(each);
    for (const { start, end } of scripts) {
      const script = new Scanner(this.text.slice(start, end));
      script.source(language);
      for (const [offset, ...rest] of script.found) this.found.push([start + offset, ...rest]);
    }
  }

  /** Code that no front end reads. Every name outside its comments and strings counts. */
  code(start = 0, end = this.text.length, language = PLAIN_INDIRECTION): void {
    const part = this.text.slice(start, end);
    let from = 0;
    for (const { 0: token, index, groups } of part.matchAll(language.tokens)) {
      this.names(start + from, start + index);
      from = index + token.length;
      if (!groups?.quote) continue;
      const before = part.slice(Math.max(0, index - CONTEXT), index);
      if (/\bimport\s+[\w$]+\s*(?:,[^;]*?)?\bfrom\s*$/.test(before))
        this.found.push([start + index + 1, moduleNameOf(token.slice(1, -1)), 'default_import', token.slice(1, -1)]);
      else if (/(?:\b(?:from|import)|\b(?:require|import)\s*\(?)\s*$/.test(before))
        this.found.push([start + index + 1, moduleNameOf(token.slice(1, -1)), 'path', token.slice(1, -1)]);
      else this.string(start + index, token, groups.quote, language);
      for (const inner of token.matchAll(/[$#]\{[^{}]*/g))
        this.names(start + index + inner.index + 2, start + index + inner.index + inner[0].length);
    }
    this.names(start + from, end);
  }

  /** A template. Only its expressions and scripts count, and not what it shows. */
  markup(start = 0, end = this.text.length): void {
    this.namespaced(start, this.text.slice(start, end));
    for (const [from, to, isPath] of codeInMarkup(this.text.slice(start, end)))
      if (isPath) this.reference(start + from, this.text.slice(start + from, start + to));
      else this.code(start + from, start + to);
  }

  /** `isPrivate` takes only qualified names and paths, which are no passwords. */
  settings(isPrivate = false): void {
    const { text } = this;
    this.namespaced(0, text);
    for (const { 1: word, index } of text.matchAll(SETTING_WORD)) {
      if (!word || word.length > MAX_NAME) continue;
      // A line of code, as after `node -e`.
      const called = text[index + word.length] === '(' && !isPrivate ? /[\w$]+$/.exec(word) : null;
      if (called && isDistinctive(called[0])) this.found.push([index + called.index, called[0], 'string']);
      else if (called) this.word(index + called.index, called[0]);
      const key = /^[./]/.test(word)
        ? text.slice(Math.max(0, index - CONTEXT), index).replace(/["'](<rootDir>)?$/, '')
        : '';
      if (RUNNER_SETTING.test(key)) this.found.push([index, moduleNameOf(word), 'default_import', word]);
      if (this.reference(index, word) || isPrivate || called) continue;
      if (!ONE_NAME.test(word) || !isDistinctive(word)) continue;
      const [before, after] = [
        text.slice(Math.max(0, index - 20), index),
        text.slice(index + word.length, index + word.length + 20),
      ];
      if (/^["']?[ \t]*[:=]/.test(after)) this.found.push([index, word, 'key']);
      else if (/(?:["'>[,:=]|^\s*-|\n\s*-)[ \t]*$/.test(before) && /^[ \t]*(?:["'<,\]\r\n#]|$)/.test(after))
        this.found.push([index, word, 'string']);
    }
  }

  private names(start: number, end: number): void {
    const { text } = this;
    for (const { 0: name, index } of text.slice(start, end).matchAll(NAME)) {
      const at = start + index;
      const isMember = /(?:(?<!\.)\.|->|::)$/.test(text.slice(Math.max(0, at - 2), at));
      const type = isMember ? /\b([A-Z]\w*)::$/.exec(text.slice(Math.max(0, at - 60), at))?.[1] : undefined;
      this.found.push([at, name, isMember ? 'member' : text[at + name.length] === '(' ? 'call' : 'name', type]);
    }
  }

  private string(offset: number, token: string, quote: string, language: Indirection): void {
    const opening = token.indexOf(quote) + quote.length;
    const [start, content] = [offset + opening, token.slice(opening, Math.max(opening, token.lastIndexOf(quote)))];
    const before = this.text.slice(Math.max(0, offset - CONTEXT), offset);
    if (language.resolvedGlob?.test(before) && /^!?[./]/.test(content)) return;
    if (content.length <= MAX_NAME) this.namespaced(start, content);
    const isName = content.length <= MAX_NAME && ONE_NAME.test(content);
    if (isName && language.reflection?.test(before)) this.found.push([start, content, 'reflected']);
    else if (RUNNER_SETTING.test(before) && /^(\.|<rootDir>)/.test(content))
      this.found.push([start, moduleNameOf(content), 'path', content.replace('<rootDir>', '.')]);
    else if (content.length < 3 || NAMES_NOTHING.test(before.slice(-30))) return;
    else if (isName) {
      const isKey = /[{,]\s*$/.test(before) && this.text[offset + token.length] === ':';
      if (isKey) return;
      if (isDistinctive(content)) this.found.push([start, content, 'string']);
      else this.word(start, content);
    } else if (content.length <= MAX_NAME && this.reference(start, content)) return;
    else if (/\{\{|\{%|<[a-z][\w-]*\s[^<>]{0,200}=/.test(content)) this.markup(start, start + content.length);
    else if (/^[\w$.]+\([^()]*\);?$/.test(content)) this.names(start, start + content.indexOf('('));
    // A string in three quotes is most often documentation.
    else if (quote.length === 1)
      for (const { 1: name = '', index } of content.matchAll(CALLED)) this.word(start + index, name);
  }

  /** Takes the class, and its member, of each name in a text that has a namespace of PHP's. */
  private namespaced(offset: number, text: string): void {
    for (const { 0: whole, index } of text.matchAll(WITH_BACKSLASHES)) {
      const parts = [...whole.matchAll(/\w+/g)].slice(/::|@/.test(whole) ? -3 : -2);
      for (const [at, { 0: name, index: within }] of parts.entries())
        if (at > 0) this.found.push([offset + index + within, name, 'qualified', parts[at - 1]?.[0]]);
    }
  }

  private word(offset: number, name: string): void {
    if (this.words.size < this.words.add(name).size) this.found.push([offset, name, 'word']);
  }

  /** Takes a text that is a qualified name or the path of a source file, and says whether it was. */
  private reference(offset: number, text: string): boolean {
    if (PATH.test(text) && text.startsWith('.') && /\/[^*]*\*/.test(text) && /\.\{?([cm]?[jt]sx?|py)\b/.test(text)) {
      this.found.push([offset, ANY_NAME, 'computed_import', text]);
      return true;
    }
    if (PATH.test(text) && isCode(text)) {
      this.found.push([offset, moduleNameOf(text), 'path', text]);
      return true;
    }
    if (!/\w(?:\.|::?|#)[\p{L}_$]/u.test(text) || !QUALIFIED.test(text) || DATA_FILE.test(text)) return false;
    let qualifier = '';
    for (const { 0: name, index } of text
      .replace(/\.(py|[cm]?[jt]sx?)(?=[:#])/, (ending) => '.'.repeat(ending.length))
      .matchAll(/[\p{L}\p{N}_$-]+/gu)) {
      const form = /^[.:#]/.test(text.slice(index + name.length).replace(/^\.(py|[cm]?[jt]sx?)$/, ''))
        ? 'within'
        : 'qualified';
      if (qualifier && text[index - 1] !== '/') this.found.push([offset + index, name, form, qualifier]);
      qualifier = name;
    }
    return true;
  }
}
