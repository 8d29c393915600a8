import { HotspotsDocument } from '../shared/generated/operations.ts';
import { hotspotCells, hotspotsTitle } from '../shared/hotspots.ts';
import { ask, listFlags, type QueryOptions } from './ask.ts';
import { bold, dim, footer, moreLine, placeOf, print, programName, quoted, safe, shortName, table } from './output.ts';

export async function hotspots(options: QueryOptions & { since?: string }): Promise<void> {
  const answer = await ask(HotspotsDocument, { since: options.since, ...listFlags(options) }, options);
  const { items, meta } = answer;
  const first = items[0] && safe(quoted(items[0].symbol.fqn));
  print(options, { ...answer, items: items.map(({ symbol, ...rest }) => ({ ...symbol, ...rest })) }, () => [
    bold(hotspotsTitle(answer)),
    ...table(items.map((item) => ['', placeOf(item.symbol), shortName(item.symbol), ...hotspotCells(item).map(safe)])),
    ...moreLine(answer, options),
    ...(first ? ['', dim(`Next: ${programName()} history ${first}, or ${programName()} impact ${first}`)] : []),
    ...footer(meta),
  ]);
}
