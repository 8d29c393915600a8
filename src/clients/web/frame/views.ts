import {
  GitCompareArrows,
  GitPullRequest,
  HeartPulse,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  MapIcon,
  Network,
  Route,
  Search,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { View } from '../address.ts';
import type { CatalogQuery } from '../generated/operations.ts';

/** Each view's code is loaded when it is first opened. */
export const VIEWS: { view: View; title: string; icon: LucideIcon; Page: ComponentType<{ catalog: CatalogQuery }> }[] =
  [
    { view: '', title: 'Overview', icon: LayoutDashboard, Page: lazy(() => import('../overview/overview.tsx')) },
    { view: 'map', title: 'Map', icon: MapIcon, Page: lazy(() => import('../map/map.tsx')) },
    { view: 'explorer', title: 'Explorer', icon: Search, Page: lazy(() => import('../explorer/explorer.tsx')) },
    {
      view: 'architecture',
      title: 'Architecture',
      icon: Network,
      Page: lazy(() => import('../architecture/architecture.tsx')),
    },
    { view: 'routes', title: 'Routes', icon: Route, Page: lazy(() => import('../routes/routes.tsx')) },
    { view: 'changes', title: 'Changes', icon: GitCompareArrows, Page: lazy(() => import('../changes/changes.tsx')) },
    { view: 'review', title: 'Review', icon: GitPullRequest, Page: lazy(() => import('../review/review.tsx')) },
    { view: 'health', title: 'Health', icon: HeartPulse, Page: lazy(() => import('../health/health.tsx')) },
    { view: 'sessions', title: 'Sessions', icon: ListChecks, Page: lazy(() => import('../sessions/sessions.tsx')) },
  ];
