import { DECLARES } from './header.ts';
import {
  afterAnnotation,
  afterAnnotationName,
  afterGroup,
  afterTypes,
  isAnnotation,
  isName,
  type Token,
  tokensIn,
} from './tokens.ts';

/** The grammar takes these for modifiers wherever one could stand, though they are plain names too. */
const MODIFIER =
  /^(public|private|protected|internal|abstract|final|open|override|lateinit|sealed|tailrec|infix|inline|external|suspend|vararg|noinline|crossinline)$/;
/** And it takes these for names, even before a declaration. */
const NAME_LIKE = /^(actual|annotation|const|data|enum|expect|inner|operator|value)$/;
const STARTS_MEMBER = /^(fun|va[lr]|class|companion|override|private)$/;
const AFTER_NAME = /^(as|in|is|else|by|to)$/;

/** A text of the same length, without the valid Kotlin that the grammar rejects or misreads. Names are read from the real text. */
export function parsable(text: string): string {
  const tokens = [...tokensIn(text)];
  const characters = text.split('');
  const blank = (from: number, to: number): void => {
    if (to <= from) return;
    for (let at = tokens[from]?.start ?? 0; at < (tokens[to - 1]?.end ?? 0); at++)
      if (!/[\r\n]/.test(text[at] as string)) characters[at] = ' ';
  };
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text: own, start, end } = tokens[at] as Token;
    const next = tokens[at + 1];
    // Members need nothing between them, and the grammar does.
    if (own === '}' && text[end] === ' ' && next?.kind === 'word' && STARTS_MEMBER.test(next.text))
      characters[end] = '\n';
    if (kind === 'literal' && /^\$+"/.test(text.slice(start, end)))
      characters.fill(' ', start, text.indexOf('"', start));
    // A member must end before the brace of its class does.
    else if (own === '}' && text[start - 1] === ' ') characters[start - 1] = '\n';
    // A property takes the semicolon that its class needs.
    else if (own === ';' && endsProperty(tokens, at)) characters[start] = '\n';
    // With arguments or in a row, annotations and the declaration after them pass for an expression.
    else if (isAnnotation(tokens, at)) {
      let after = afterAnnotation(tokens, at);
      while (next?.text !== 'file' && isAnnotation(tokens, after)) after = afterAnnotation(tokens, after);
      blank(afterAnnotationName(tokens, at), after);
      at = after - 1;
    } else if (kind !== 'word') continue;
    else if (own === 'class') characters.fill(' ', ...breakBeforeConstructor(tokens, at));
    else if (isHiddenModifier(tokens, at)) characters.splice(start, own.length, ...'open'.padEnd(own.length));
    // The guard of a branch of `when`.
    else if (own === 'if' && next?.text !== '(') characters.fill(' ', start, end)[start] = ',';
    else if (isContext(tokens, at)) blank(at, afterGroup(tokens, at + 1));
    else {
      if (MODIFIER.test(own) ? !isModifier(tokens, at) : isNoAccessor(tokens, at)) characters[start] = '_';
      // `f<T>(a)` passes for two comparisons.
      const after = afterTypes(tokens, at + 1);
      if (own !== 'fun' && tokens[after]?.text === '(' && tokens[after + 1]?.text !== ')') blank(at + 1, after);
    }
  }
  return characters.join('');
}

function endsProperty(tokens: readonly Token[], at: number): boolean {
  for (let before = at - 1; before >= 0; before--) {
    const { text, startsLine } = tokens[before] as Token;
    if (text === 'val' || text === 'var') return true;
    if (startsLine || text === '{' || text === ';') break;
  }
  return false;
}

function isModifier(tokens: readonly Token[], at: number): boolean {
  const [before, own, next] = [tokens[at - 1], tokens[at] as Token, tokens[at + 1]];
  if (own.text === 'suspend' && next?.text === '(') return true;
  if (/^(\.|\?\.|::|va[lr])$/.test(before?.text ?? '') || (next?.startsLine && !own.startsLine)) return false;
  return next?.text === '@' || (isName(next) && !AFTER_NAME.test(next.text));
}

function isHiddenModifier(tokens: readonly Token[], at: number): boolean {
  const { kind, text = '', startsLine } = tokens[at + 1] ?? {};
  const goesOn = kind === 'word' && !startsLine && [DECLARES, MODIFIER, NAME_LIKE].some((each) => each.test(text));
  return goesOn && NAME_LIKE.test(tokens[at]?.text ?? '');
}

/** A call of `get` or `set` on the line after a variable passes for its accessor. */
function isNoAccessor(tokens: readonly Token[], at: number): boolean {
  const [own, next] = [tokens[at] as Token, tokens[at + 1]];
  if (!/^[gs]et$/.test(own.text) || !own.startsLine) return false;
  if (next?.text !== '(') return next?.startsLine === false && next.text !== ';' && next.text !== '}';
  const after = afterGroup(tokens, at + 1);
  const fits = own.text === 'get' ? after === at + 3 : tokens[at + 2]?.kind !== 'literal';
  return !(fits && /^[={:]$/.test(tokens[after]?.text ?? ''));
}

/** The parameters in `context(log: Log)`, before a declaration. */
function isContext(tokens: readonly Token[], at: number): boolean {
  if (tokens[at]?.text !== 'context' || !tokens[at]?.startsLine || tokens[at + 1]?.text !== '(') return false;
  const { text = '' } = tokens[afterGroup(tokens, at + 1)] ?? {};
  return /^(fun|va[lr]|operator|@)$/.test(text) || MODIFIER.test(text);
}

/** The space between a class's name and its constructor, where a line must not end. */
function breakBeforeConstructor(tokens: readonly Token[], at: number): [start: number, end: number] {
  const first = afterTypes(tokens, at + 2);
  let next = first;
  while (tokens[next]?.text === '@' || MODIFIER.test(tokens[next]?.text ?? ''))
    next = tokens[next]?.text === '@' ? afterAnnotation(tokens, next) : next + 1;
  const isConstructor = tokens[next]?.text === 'constructor' && tokens[at - 1]?.text !== '::';
  return isConstructor ? [tokens[first - 1]?.end ?? 0, tokens[first]?.start ?? 0] : [0, 0];
}
