import { GitCompareArrows, LayoutDashboard, ListChecks, type LucideIcon, Network, Route, Search } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { View } from '../address.ts';
import type { CatalogQuery } from '../generated/operations.ts';

/** Each view's code is loaded when it is first opened. */
export const VIEWS: { view: View; title: string; icon: LucideIcon; Page: ComponentType<{ catalog: CatalogQuery }> }[] =
  [
    { view: '', title: 'Overview', icon: LayoutDashboard, Page: lazy(() => import('../overview/overview.tsx')) },
    { view: 'explorer', title: 'Explorer', icon: Search, Page: lazy(() => import('../explorer/explorer.tsx')) },
    {
      view: 'architecture',
      title: 'Architecture',
      icon: Network,
      Page: lazy(() => import('../architecture/architecture.tsx')),
    },
    { view: 'routes', title: 'Routes', icon: Route, Page: lazy(() => import('../routes/routes.tsx')) },
    { view: 'changes', title: 'Changes', icon: GitCompareArrows, Page: lazy(() => import('../changes/changes.tsx')) },
    { view: 'sessions', title: 'Sessions', icon: ListChecks, Page: lazy(() => import('../sessions/sessions.tsx')) },
  ];
