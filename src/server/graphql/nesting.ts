import { Lexer, Source, TokenKind } from 'graphql';
import { LodeError } from '../../core/errors.ts';
import { endOfValue } from '../../extract/formats/json-scan.ts';
import { MAX_NESTING } from '../../extract/formats/limits.ts';
import { Malformed } from '../../extract/formats/malformed.ts';

/* Parsers and whatever walks their values recurse, and JSON.parse takes 100 bytes for each open bracket. */

const OPENING = new Set([TokenKind.BRACE_L, TokenKind.BRACKET_L]);
const CLOSING = new Set([TokenKind.BRACE_R, TokenKind.BRACKET_R]);

/** Looks at no more than `maxTokens`, as the parser does. */
export function checkQueryNesting(query: string | Source, maxTokens: number): void {
  const lexer = new Lexer(typeof query === 'string' ? new Source(query) : query);
  for (let tokens = 0, levels = 0; tokens < maxTokens && lexer.advance().kind !== TokenKind.EOF; tokens++) {
    if (CLOSING.has(lexer.token.kind)) levels--;
    else if (OPENING.has(lexer.token.kind) && ++levels > MAX_NESTING) throw tooDeep('The query');
  }
}

export function checkVariableNesting(value: unknown, levels = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (levels > MAX_NESTING) throw tooDeep('A variable');
  for (const inner of Object.values(value)) checkVariableNesting(inner, levels + 1);
}

/** For JSON that has not been parsed yet. */
export function checkLineNesting(json: Buffer): void {
  try {
    // Whatever follows the first value is looked at too.
    for (let at = 0; at < json.length; ) {
      const end = endOfValue(json, at);
      if (end < 0) return;
      at = Math.max(end, at + 1);
    }
  } catch (error) {
    throw error instanceof Malformed ? tooDeep('A line of the body') : error;
  }
}

function tooDeep(what: string): LodeError {
  return new LodeError('BAD_INPUT', `${what} is nested more than ${MAX_NESTING} levels deep.`);
}
