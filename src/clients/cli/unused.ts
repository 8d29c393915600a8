import { UnusedDocument } from '../shared/generated/operations.ts';
import { unusedNote } from '../shared/unused.ts';
import { ask, listFlags, type QueryOptions } from './ask.ts';
import { counted, dim, footer, moreLine, placeOf, print, programName, safe, shortName, table } from './output.ts';

export async function unused(options: QueryOptions): Promise<void> {
  const answer = await ask(UnusedDocument, listFlags(options), options);
  const { total, meta } = answer;
  const items = answer.items.map(({ symbol, reason, usedBy }) => ({
    ...symbol,
    reason,
    usedBy: usedBy.map(({ fqn }) => fqn),
  }));
  print(options, { ...answer, items }, () => [
    total === 0 ? 'Nothing is known to be unused' : counted(total, 'unused symbol'),
    ...table(
      answer.items.map((item) => {
        const { symbol } = item;
        const cells =
          symbol.kind === 'File' ? ['(whole file)', safe(symbol.fqn)] : [shortName(symbol), placeOf(symbol)];
        return ['', symbol.kind, ...cells, safe(unusedNote(item))];
      }),
    ),
    ...moreLine(answer, options),
    ...(total > 0 ? ['', dim(`Next: ${programName()} usages <symbol> lists the imports to delete with one`)] : []),
    ...footer(meta),
  ]);
}
