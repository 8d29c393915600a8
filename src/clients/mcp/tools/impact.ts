import { z } from 'zod';
import { LodeError } from '../../../core/errors.ts';
import { counted } from '../../../core/wording.ts';
import { type Origin, projectName } from '../../shared/origins.ts';
import { casesText, reachesNoTest, testReasonText } from '../../shared/tests.ts';
import { reachOf, stepText } from '../../shared/words.ts';
import { clip, type List } from '../fit.ts';
import { type AffectedFragment, ImpactDocument, type TestFileFragment } from '../generated/operations.ts';
import {
  amount,
  declarationRow,
  headingOf,
  labelOf,
  namesList,
  plainList,
  type Row,
  useRow,
  usesList,
} from '../rows.ts';
import { across, LISTING, READ_ONLY, text, tool } from '../tool.ts';
import { possibleList } from './references.ts';
import { review } from './review.ts';

/** The nearest come first, so the rest can be counted only if all of those are at hand. */
const FETCHED = 5000;
/** An agent starts with the first few tests, and the cases of all would crowd out the rest of the answer. */
const MAX_WITH_CASES = 5;
const MAX_TITLE = 80;

export const impact = tool({
  name: 'impact',
  description:
    'What can break if symbols change, or through the changes already made, each with the chain that explains it, and the test files to run. Give symbols or diff.',
  annotations: READ_ONLY,
  input: {
    symbols: z.array(z.string()).optional(),
    diff: z
      .union([z.boolean(), z.coerce.string()])
      .describe('true for uncommitted work, or a git ref, range, snapshot number or time')
      .optional(),
    review: z.boolean().describe('Rank the diff by risk').optional(),
    depth: z.int().min(1).max(100).default(3),
    kind: text(),
    across,
    ...LISTING,
  },
  async run({ symbols, diff: asked, review: isReview, kind, path, depth, offset = 0 }, call) {
    const diff = asked === true ? 'HEAD' : asked || undefined;
    if (isReview && symbols === undefined) return review({ diff: diff ?? 'HEAD', kind, path }, call);
    if ((diff === undefined) === (symbols === undefined))
      throw new LodeError(
        'BAD_INPUT',
        'Give either the symbols that are to change, or diff: true for the changes made.',
      );
    const { answer } = await call.read(ImpactDocument, { symbols, diff, kind, path, depth, limit: offset + FETCHED });
    const { targets, since, total, items, tests, meta } = answer;
    const isOne = since === null && targets.length === 1;
    const rowOf = ({ symbol, path: chain, depth, dynamic, structural, possible, ...origin }: AffectedFragment): Row => {
      const reason = chain.map(({ type, to }) => `${stepText(type)} ${labelOf(to)}`).join(', which ');
      // The line shows that it calls the one symbol that was asked about.
      const isPlain =
        isOne && chain.length === 1 && chain[0]?.type === 'calls' && chain[0].to.fqn === targets[0]?.symbol.fqn;
      const marks = [
        depth > 1 && `depth ${depth}`,
        possible && 'through a possible use',
        dynamic && 'by dynamic dispatch',
        structural && 'by the shape of its type',
      ];
      return {
        ...useRow(symbol, chain[0]?.sites ?? [], isPlain ? undefined : reason),
        ...origin,
        heading: marks.filter(Boolean).join(', ') || undefined,
      };
    };
    const direct = items.filter((item) => item.depth <= 1 && !item.possible).map(rowOf);
    const further = items.slice(direct.length).map(rowOf);
    const directTotal = further.length > 0 ? direct.length : total;
    const changes = targets.map(({ symbol, change }) =>
      declarationRow({ ...symbol, signature: null }, change ?? undefined),
    );
    const lists: List[] = [
      usesList('direct', `Directly (${amount(direct, directTotal)})`, direct, directTotal),
      plainList(
        'tests',
        `${counted(tests.length, 'test file')} to run, the most relevant first${answer.testsComplete ? '' : ' (others may be affected too)'}`,
        tests.map(testLine),
      ),
      usesList('further', `Through those (${amount(further, total - directTotal)})`, further, total - directTotal),
      possibleList(answer.possible),
    ];
    return {
      head: [
        since !== null
          ? `${targets.length === 0 ? 'No change to code' : counted(targets.length, 'change')} since ${since}`
          : `A change to ${isOne && targets[0] ? headingOf(targets[0].symbol) : counted(targets.length, 'symbol')}`,
        `${reachOf(answer)}.`,
        ...(reachesNoTest(tests) && targets.length > 0 ? ['No test is known to reach it.'] : []),
      ],
      lists: isOne ? lists : [namesList('changes', since === null ? 'Symbols' : 'Changed', changes), ...lists],
      closing: call.closing(meta),
    };
  },
});

function testLine(test: TestFileFragment & Origin, at: number): string {
  const short = (name: string): string => clip(name, MAX_TITLE);
  const cases = at < MAX_WITH_CASES ? casesText(test, (name) => `"${short(name)}"`) : '';
  const project = test.project ? ` (in ${projectName(test.project)}, snapshot ${test.snapshot})` : '';
  return `${test.file}${project} ${testReasonText(test, short)}${cases && `: ${cases}`}`;
}
