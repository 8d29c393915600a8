import type { Gap } from '../../core/graph/gaps.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { Memo } from '../memo.ts';
import { type Place, subjectsOf } from '../possible/subject.ts';
import { withWiring } from '../possible/wired.ts';
import type { View } from '../view.ts';
import { wired } from '../wiring/wired.ts';
import { ownPlace, type Plan } from './plan.ts';

/** The places where a framework finds a handler by its name, and the files of routes that were not read and may do so. */
export async function handlerDoubts(plain: View, memo: Memo, plan: Plan): Promise<{ places: Place[]; gaps: Gap[] }> {
  const symbols = plan.symbols.filter(({ kind }) => kind !== 'Argument' && kind !== 'Value' && kind !== 'Interface');
  if (symbols.length === 0) return { places: [], gaps: [] };
  const view = wired(plain);
  const wiring = await view.wirings.served();
  const registered = symbols.flatMap((target) =>
    wiring
      .lookupsOf(target.id)
      .map(
        ({ file, line, column }): Place =>
          file === target.file ? ownPlace(target, 'convention') : { target, file, line, column, reason: 'convention' },
      ),
  );
  const namesakes = symbols.filter(({ id, name }) =>
    wiring.routeNamesOf(id).some((route) => route.replace(/^.*:/, '') === name),
  );
  const holders =
    wiring.gaps.length > 0 ? symbols.flatMap(({ kind, parent }) => (kind === 'Method' && parent) || []) : [];
  const users = new Set((await plain.reader.links(holders, ['uses'], 'in')).map(({ node }) => node.file));
  return {
    places: [...registered, ...(await linksTo(view, memo, plan, namesakes))],
    gaps: wiring.gaps.filter(({ file }) => file !== undefined && users.has(file)),
  };
}

/** A route that has its handler's name may have got it from that, and so may lose the links that ask for it. */
async function linksTo(
  view: ReturnType<typeof wired>,
  memo: Memo,
  { finder }: Plan,
  handlers: GraphNode[],
): Promise<Place[]> {
  if (handlers.length === 0) return [];
  const [wiring, { revised }] = await Promise.all([
    view.wirings.whole(),
    withWiring(view, await subjectsOf(memo, handlers), false),
  ]);
  const inCode = handlers.flatMap((target) =>
    wiring.edgesOf(target.id, 'in').map(async ({ source, sites = [] }) => {
      const file = (await view.reader.nodes([source]))[0]?.file as string;
      const lines = await finder.lines(file);
      const asks = new RegExp(`["'.:]${target.name.replaceAll('$', '\\$')}["']`);
      return sites
        .filter(([line, , role]) => role === 'request' && asks.test(lines?.slice([line, 1, line + 1, 1]) ?? ''))
        .map(([line, column]): Place => ({ target, file, line, column, reason: 'string' }));
    }),
  );
  return [...revised([]).filter(({ reason }) => reason === 'template'), ...(await Promise.all(inCode)).flat()];
}
