import { CircleHelp, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MetaFragment, ShownGapFragment } from '../generated/operations.ts';
import { Empty, TextWithCode } from './states.tsx';
import './gaps.css';

export function GapList({ gaps }: { gaps: ShownGapFragment[] }): ReactNode {
  return (
    <ul className="gaps">
      {gaps.map(({ code, message, file }) => (
        <li key={code + message + file}>
          <span className="dim">{code.replaceAll('_', ' ')}</span>
          <TextWithCode text={message} />
        </li>
      ))}
    </ul>
  );
}

/** Says that an answer may lack something, and why. A complete one needs no remark. */
export function IncompleteWarning({ meta }: { meta: MetaFragment }): ReactNode {
  if (meta.complete) return null;
  return (
    <details className="caveat">
      <summary>
        <TriangleAlert size={14} />
        This may be incomplete. <u>Why?</u>
      </summary>
      <GapList gaps={meta.gaps} />
    </details>
  );
}

interface NoResultsProps {
  meta: MetaFragment;
  icon: LucideIcon;
  /** In the plural. */
  what: string;
  hint?: string;
}

/** An empty answer, which looks one way if there are none and another if none are known. */
export function NoResults({ meta, icon, what, hint }: NoResultsProps): ReactNode {
  if (meta.complete) return <Empty icon={icon} title={`No ${what}`} hint={hint} />;
  return (
    <Empty
      icon={CircleHelp}
      color="yellow"
      title={`No known ${what}`}
      hint="The index has gaps that could hide some."
    />
  );
}
