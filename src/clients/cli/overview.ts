import { OverviewDocument } from '../shared/generated/operations.ts';
import { overviewHead, overviewSections } from '../shared/overview.ts';
import { type AskOptions, ask } from './ask.ts';
import { bold, dim, footer, print, programName, quoted, safe, table } from './output.ts';

export async function overview(
  folder: string | undefined,
  options: AskOptions & { path?: string; limit: number },
): Promise<void> {
  const answer = await ask(OverviewDocument, { path: folder ?? options.path, limit: options.limit }, options);
  const flat = (used: typeof answer.keyTypes): object[] =>
    used.map(({ symbol, ...counts }) => ({ ...symbol, ...counts }));
  const largest = answer.parts.find(({ path, files }) => files > 1 && !path.endsWith('*'));
  const [type] = answer.keyTypes;
  const steps = [
    largest && `overview ${quoted(largest.path)}`,
    type && `context ${quoted(type.symbol.fqn)}`,
    answer.entryKinds.some(({ name }) => name === 'route') && 'routes',
  ].flatMap((step) => (step ? `${programName()} ${step}` : []));
  print(options, { ...answer, keyTypes: flat(answer.keyTypes), exports: flat(answer.exports) }, () => [
    ...overviewHead(answer).map(safe),
    ...overviewSections(answer).flatMap(({ title, rows }) => [
      '',
      bold(safe(title)),
      ...table(rows.map((cells) => ['', ...cells.map(safe)])),
    ]),
    ...(steps.length > 0 ? ['', dim(safe(`Next: ${steps.join(', or ')}`))] : []),
    ...footer(answer.meta),
  ]);
}
