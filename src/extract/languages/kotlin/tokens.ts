/** A piece of code. The text of a string is a `literal`, and the code in its templates is read as any other. */
export interface Token {
  /** A `name` is never a keyword, as it stands in backticks or after the `$` of a template. */
  kind: 'word' | 'name' | 'mark' | 'literal';
  /** Without backticks. Empty for a literal. */
  text: string;
  start: number;
  end: number;
  startsLine: boolean;
}

interface OpenString {
  isRaw: boolean;
  /** How many dollar signs start a template. */
  dollars: number;
  /** How many braces are open in its template. With none, its text is being read. */
  depth: number;
}

const CODE =
  /(?<space>\s+|\/\/.*|^#!.*)|(?<comment>\/\*)|(?<quote>\$*"(?:"")?)|(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|`(?<name>[^`\r\n]+)`|(?<literal>'(?:\\.\w{0,4}|[^'\\\r\n])'|\d\w*(?:\.\d\w*)?)|::|\?[.:]|\.\.<?|->|\+\+|--|&&|\|\||!!|[=!]==?|[-+*/%<>]=|./uy;
const IN_STRING = /\\.|["\r\n]|(\$+)(\{|[\p{L}_][\p{L}\p{N}_]*|`[^`"\r\n]+`)?/gu;
const IN_RAW_STRING = /"{3,}|(\$+)(\{|[\p{L}_][\p{L}\p{N}_]*|`[^`"\r\n]+`)?/gu;
const COMMENT_MARK = /\/\*|\*\//g;
const GROUPS: Record<string, string> = { '(': ')', '[': ']' };
/** No list of types or of an annotation's arguments is looked at for longer, so that time stays linear. */
const MAX_AHEAD = 2000;

/** Reads any text, whether or not it parses. */
export function* tokensIn(text: string): Generator<Token> {
  const strings: OpenString[] = [];
  let [at, startsLine] = [0, true];
  const take = (kind: Token['kind'], own: string, end: number): Token => {
    const token = { kind, text: own, start: at, end, startsLine };
    [at, startsLine] = [end, false];
    return token;
  };
  while (at < text.length) {
    const string = strings.at(-1);
    if (string?.depth === 0) {
      const { end, template } = endOfText(text, at, string);
      yield take('literal', '', end);
      if (template === undefined) strings.pop();
      else if (template === '{') [string.depth, at] = [1, at + 1];
      else yield take('name', template.replaceAll('`', ''), at + template.length);
      continue;
    }
    CODE.lastIndex = at;
    const { 0: whole, groups: { space, comment, quote, word, name, literal } = {} } = CODE.exec(
      text,
    ) as RegExpExecArray;
    const end = comment ? endOfComment(text, at) : at + whole.length;
    if (space || comment) [startsLine, at] = [startsLine || /[\r\n]/.test(text.slice(at, end)), end];
    else if (quote || literal) yield take('literal', '', end);
    else yield take(word ? 'word' : name ? 'name' : 'mark', name ?? whole, end);
    if (quote) strings.push({ isRaw: quote.endsWith('"""'), dollars: Math.max(1, quote.indexOf('"')), depth: 0 });
    else if (string && (whole === '{' || whole === '}')) string.depth += whole === '{' ? 1 : -1;
  }
}

/** Where a string ends, or else where its next template starts, after the dollar signs. */
function endOfText(text: string, from: number, { isRaw, dollars }: OpenString): { end: number; template?: string } {
  const pattern = isRaw ? IN_RAW_STRING : IN_STRING;
  pattern.lastIndex = from;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const { 0: whole, 1: signs = '', 2: template, index } = found;
    if (template && signs.length >= dollars) return { end: index + signs.length, template };
    if (/^[\r\n]/.test(whole)) return { end: index };
    if (whole.startsWith('"')) return { end: index + whole.length };
  }
  return { end: text.length };
}

/** Comments nest. */
function endOfComment(text: string, from: number): number {
  COMMENT_MARK.lastIndex = from;
  let depth = 0;
  for (let mark = COMMENT_MARK.exec(text); mark; mark = COMMENT_MARK.exec(text)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return COMMENT_MARK.lastIndex;
  }
  return text.length;
}

export function isName(token: Token | undefined): token is Token & { kind: 'word' | 'name' } {
  return token?.kind === 'word' || token?.kind === 'name';
}

/** The place after the bracket that closes the one at a place, or that same place if there is none. */
export function afterGroup(tokens: readonly Token[], at: number): number {
  const opening = tokens[at]?.text ?? '';
  if (!Object.hasOwn(GROUPS, opening)) return at;
  for (let next = at, depth = 0; next < Math.min(tokens.length, at + MAX_AHEAD); next++) {
    depth += Number(tokens[next]?.text === opening) - Number(tokens[next]?.text === GROUPS[opening]);
    if (depth === 0) return next + 1;
  }
  return at;
}

/** The same for `<A, B>`, which may be a comparison instead. */
export function afterTypes(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text !== '<') return at;
  for (let next = at, angles = 0, round = 0; next < Math.min(tokens.length, at + MAX_AHEAD); next++) {
    const { text } = tokens[next] as Token;
    if (text === '@') {
      next = afterAnnotation(tokens, next) - 1;
      continue;
    }
    angles += Number(text === '<') - Number(text === '>');
    round += Number(text === '(') - Number(text === ')');
    if (round < 0 || !(isName(tokens[next]) || /^([<>(),.?*:&]|->|\?\.)$/.test(text))) break;
    if (angles === 0) return next + 1;
  }
  return at;
}

/** The place after `@field:a.B`, and before its arguments. */
export function afterAnnotationName(tokens: readonly Token[], at: number): number {
  let next = at + 1;
  while (isName(tokens[next]) && /^[.:]$/.test(tokens[next + 1]?.text ?? '')) next += 2;
  return isName(tokens[next]) ? next + 1 : afterGroup(tokens, next);
}

export function afterAnnotation(tokens: readonly Token[], at: number): number {
  const next = afterAnnotationName(tokens, at);
  return tokens[next]?.text === '(' && tokens[next]?.start === tokens[next - 1]?.end ? afterGroup(tokens, next) : next;
}

/** Whether an `@` starts an annotation, and is no part of a label. */
export function isAnnotation(tokens: readonly Token[], at: number): boolean {
  const [before, own] = [tokens[at - 1], tokens[at]];
  return own?.text === '@' && !(isName(before) && before.end === own.start);
}
