import { blankDecorations } from './decorations.ts';
import { partsOfDirective, type Token, tokensIn } from './tokens.ts';

/** Each level goes over all the tokens in it. Deeper ones have all their branches kept. */
const MAX_DEPTH = 30;

/** One branch of an `#if`. */
interface Arm {
  tokens: Token[];
  isDead: boolean;
}

/** Writes one character over a stretch of the text. */
export type Overwrite = (start: number, end: number, character?: string) => void;

/**
 * A file with what the grammar cannot read blanked out, so that all else keeps its place. The branches of an `#if` are all kept,
 * one after the other, unless they cut through a statement.
 */
export function forParser(text: string): string {
  const page = Buffer.from(text, 'utf16le');
  const overwrite: Overwrite = (start, end, character = ' ') =>
    void (start < end && page.fill(character, 2 * start, 2 * end, 'utf16le'));
  const groups: Arm[][] = [[{ tokens: [], isDead: false }]];
  const current = (): Token[] => groups.at(-1)?.at(-1)?.tokens ?? [];
  const close = (): void => {
    const kept = keptOf(groups.pop() as Arm[], overwrite);
    for (const token of kept) current().push(token);
  };
  let tooDeep = 0;
  for (const token of tokensIn(text)) {
    const { command, operands } = token.kind === 'directive' ? partsOfDirective(token) : { command: '', operands: [] };
    const [first] = operands;
    const arm = (): Arm => ({ tokens: [], isDead: operands.length === 1 && first?.text === '0' });
    if (token.kind !== 'directive' || command === 'include') current().push(token);
    else if (command === 'define' && first) {
      // Its body need not be code, and is read as tokens. The grammar allows an unknown directive in more places.
      const word = token.start + token.text.indexOf(command);
      overwrite(word, word + command.length, 'x');
      overwrite(word + command.length, first.start);
      overwrite(first.end, token.end);
      overwrite(first.end + 1, (operands.at(-1) as Token).end, 'x');
      current().push(token);
    } else {
      overwrite(token.start, token.end);
      const opens = command.startsWith('if');
      if (tooDeep > 0 || (opens && groups.length > MAX_DEPTH)) tooDeep += Number(opens) - Number(command === 'endif');
      else if (opens) groups.push([arm()]);
      else if (groups.length > 1 && command.startsWith('el')) groups.at(-1)?.push(arm());
      else if (groups.length > 1 && command === 'endif') close();
    }
  }
  while (groups.length > 1) close();
  blankDecorations(current().filter(isCode), overwrite);
  return page.toString('utf16le');
}

function keptOf(arms: readonly Arm[], overwrite: Overwrite): Token[] {
  const live = arms.filter(({ isDead, tokens }) => !isDead && tokens.some(isCode));
  const rivals = new Set(live.length > 1 && !live.every(standsAlone) ? live.slice(1) : []);
  return arms.flatMap((arm) =>
    arm.tokens.filter((token) => {
      const isKept = !arm.isDead && !(rivals.has(arm) && isCode(token));
      if (!isKept) overwrite(token.start, token.end);
      return isKept;
    }),
  );
}

/** Whether it holds whole statements or whole entries of a list, and not, say, one of two heads of a function. */
function standsAlone({ tokens }: Arm): boolean {
  const marks = tokens.filter(isCode).map(({ text }) => text);
  const count = (...wanted: string[]): number => marks.filter((mark) => wanted.includes(mark)).length;
  return count('{') === count('}') && count('(') === count(')') && (count(';', '}') > 0 || marks.at(-1) === ',');
}

function isCode({ kind }: Token): boolean {
  return kind !== 'directive';
}
