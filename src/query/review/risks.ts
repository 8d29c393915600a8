import { counted, listed } from '../../core/wording.ts';
import type { CodeChange } from './changes.ts';
import type { Reaching } from './reaching.ts';
import type { ChangedRoute } from './routes.ts';

/** docs/reference/review.md states these. */
const POINTS = { broken: 20, contract: 10, callers: 5, signature: 2, untested: 2, public: 2, existing: 1 };
const MAX_NAMED = 2;

export interface Facts extends Reaching {
  untouchedUsers: number;
  /** Their names, where its signature has changed. */
  outdated: string[];
  /** How many references to it have lost their target. */
  broken: number;
  /** How many places may still use it, though it is gone. */
  mentions: number;
  /** Those that it handled, and that nothing serves any more. */
  lostRoutes: ChangedRoute[];
}

/** How risky a change is, and why. */
export function riskOf(code: CodeChange, facts: Facts): { points: number; risks: string[] } {
  const { change, symbol, previous, signature, isPublic, isRewritten, isOfImports, withdrawn } = code;
  const { untouchedUsers, outdated, broken, mentions, lostRoutes, tests, isInDoubt } = facts;
  const requests = lostRoutes.flatMap(({ requests }) => requests).length;
  const routes = listed(
    lostRoutes.map(({ method, path }) => `${method} ${path}`),
    MAX_NAMED,
  );
  const [isRemoved, isEdited] = [change === 'removed', previous !== undefined && isRewritten];
  // To export it as well breaks nobody.
  const isOnlyOpened =
    !previous?.exported && symbol.exported === true && symbol.signature?.endsWith(previous?.signature ?? '') === true;
  const breaks = signature && !isOnlyOpened;
  // A new field or constant does nothing until some code uses it, and that code is listed.
  const isNewData = change === 'added' && ['Const', 'Property', 'EnumCase'].includes(symbol.kind);
  const isRun = !isRemoved && isRewritten && !isOfImports && !code.isErased && !isNewData;
  const all: [holds: boolean, points: number, words?: string][] = [
    [broken > 0, POINTS.broken, `${counted(broken, 'reference')} left without a target`],
    [requests > 0, POINTS.broken, `${counted(requests, 'request')} left without a route`],
    [mentions > 0, POINTS.callers, `${counted(mentions, 'place')} may still use it`],
    lostRoutes.length > 0
      ? [true, POINTS.contract, `no longer serves ${routes}`]
      : withdrawn.length > 0
        ? [true, POINTS.contract, `no longer offered by ${listed(withdrawn, MAX_NAMED)}`]
        : isRemoved || breaks
          ? [isPublic, POINTS.contract, isRemoved ? 'was public' : 'public signature changed']
          : [isPublic && isRewritten, POINTS.public, 'public'],
    [previous?.exported === true && !symbol.exported && signature, 0, 'no longer exported'],
    breaks && withdrawn.length === 0
      ? [
          untouchedUsers > 0,
          POINTS.callers,
          `${counted(untouchedUsers, 'user')} not updated (${listed(outdated, MAX_NAMED)})`,
        ]
      : [isEdited && untouchedUsers > 0, 0, `affects ${counted(untouchedUsers, 'untouched user')}`],
    [isRun && tests.length === 0, POINTS.untested, isInDoubt ? 'no test is known to reach it' : 'no test reaches it'],
    [breaks, POINTS.signature],
    [isEdited && !isOfImports, POINTS.existing],
  ];
  const held = all.filter(([holds]) => holds);
  const reach = isEdited && !isOfImports ? Math.log2(1 + untouchedUsers) : 0;
  return {
    points: held.reduce((sum, [, points]) => sum + points, reach),
    risks: held.flatMap(([, , words]) => words ?? []),
  };
}
