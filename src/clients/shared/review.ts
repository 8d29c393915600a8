import { counted, listed } from '../../core/wording.ts';
import type { ReviewedFragment, ReviewQuery } from './generated/operations.ts';
import { testReasonText } from './tests.ts';

const MAX_REQUESTS_SHOWN = 2;
const MAX_CYCLE_SHOWN = 5;

export type ReviewAnswer = Omit<ReviewQuery['answer'], 'meta'>;

/** Marks, and may shorten, what users have written. */
type Quote = (text: string) => string;

export interface ReviewSection {
  name: 'broken' | 'routes' | 'cycles' | 'dependencies' | 'notes' | 'tests';
  title: string;
  lines: string[];
}

export function reviewTitle({ total, files, since }: ReviewAnswer): string {
  if (total > 0) return `${counted(total, 'change')} in ${counted(files, 'file')} since ${since}`;
  return files === 0
    ? `Nothing has changed since ${since}`
    : `No change to code in the ${counted(files, 'file')} changed since ${since}`;
}

/** What happened to it, in one word. */
export function changeWord({ change, signature, symbol }: ReviewedFragment): string {
  return change !== 'changed' || symbol.kind === 'File' ? change : signature ? 'signature' : 'body';
}

/** Why it is risky, and what speaks for it. */
export function reasonsOf({ risks, tests, change }: ReviewedFragment): string {
  const isTested = tests.length > 0 && change !== 'removed' && !risks.includes('test');
  return [...risks, ...(isTested ? [counted(tests.length, 'test file')] : [])].join(', ');
}

/** The parts of a review beside its declarations, the most urgent first. */
export function reviewSections(answer: ReviewAnswer, quote: Quote): ReviewSection[] {
  const at = ({ file, line }: { file: string; line: number | null }): string =>
    quote(line === null ? file : `${file}:${line}`);
  const sections: ReviewSection[] = [
    {
      name: 'broken',
      title: 'References left without a target',
      lines: [...new Set(answer.broken.map((site) => `${at(site)}${site.text ? ` ${quote(site.text)}` : ''}`))],
    },
    {
      name: 'routes',
      title: 'Routes',
      lines: answer.routes
        .toSorted((a, b) => b.requests.length - a.requests.length)
        .map(({ change, method, path, requests }) => {
          const still =
            requests.length > 0 ? `, still requested at ${listed(requests.map(at), MAX_REQUESTS_SHOWN)}` : '';
          return `${change} ${quote(`${method} ${path}`)}${still}`;
        }),
    },
    {
      name: 'cycles',
      title: 'Cycles',
      lines: answer.cycles.map(({ change, typeOnly, members, path }) => {
        const way = [...path.slice(0, MAX_CYCLE_SHOWN).map(quote), ...(path.length > MAX_CYCLE_SHOWN ? ['…'] : [])];
        return `${change}, of ${counted(members.length, 'file')}${typeOnly ? ' through types only' : ''}: ${way.join(' → ')}`;
      }),
    },
    {
      name: 'dependencies',
      title: 'New dependencies',
      lines: answer.dependencies.map(
        (each) => `${quote(each.from)} on ${each.library ? 'the library ' : ''}${quote(each.to)}, at ${at(each)}`,
      ),
    },
    {
      name: 'notes',
      title: 'Notes on the changed code',
      lines: answer.items.flatMap(({ symbol, observations }) =>
        observations.map(({ text }) => `${quote(symbol.name)}: ${quote(text.replace(/\s+/g, ' '))}`),
      ),
    },
    {
      name: 'tests',
      title: 'Tests to run',
      lines: answer.tests.map((test) => `${quote(test.file)} ${testReasonText(test, quote)}`),
    },
  ];
  return sections.filter(({ lines }) => lines.length > 0);
}
