import { HotspotsDocument } from '../../shared/generated/operations.ts';
import { hotspotCells, hotspotsTitle } from '../../shared/hotspots.ts';
import type { Call } from '../call.ts';
import type { Reply } from '../fit.ts';
import { nameOf, placeOf, plainList } from '../rows.ts';

/** Nobody reads further down a ranking without asking for it. */
const SHOWN = 20;

export async function hotspots(
  { kind, path, offset = 0 }: { kind?: string; path?: string; offset?: number },
  call: Call,
): Promise<Reply> {
  const { answer } = await call.read(HotspotsDocument, { kind, path, limit: offset + SHOWN });
  const lines = answer.items.map(
    (item) => `${placeOf(item.symbol)} ${nameOf(item.symbol)}: ${hotspotCells(item).join('; ')}`,
  );
  return {
    head: [`${hotspotsTitle(answer)}.`],
    lists: [{ ...plainList('hotspots', 'Hot spots, with who knows each best', lines, answer.total), isRanked: true }],
    notes:
      lines.length > 0 ? ['Next: impact of a symbol for what a change to it can break, or context for its code.'] : [],
    closing: call.closing(answer.meta),
  };
}
