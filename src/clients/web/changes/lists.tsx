import { ArrowRight, Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { NoResults } from '../components/gaps.tsx';
import { ShowMore, stepThroughRows } from '../components/lists.tsx';
import { ChangeBadge, SymbolLabel } from '../components/symbols.tsx';
import { type Diff, useMomentOfChange } from './diff.ts';

interface Props {
  diff: Diff;
  onMore(): void;
}

export function Dependencies({ diff, onMore }: Props): ReactNode {
  const address = useAddress();
  const momentOf = useMomentOfChange(diff);
  if (diff.dependencies.total === 0)
    return <NoResults meta={diff.meta} icon={Equal} what="added or removed dependencies" />;
  return (
    <section className="scroll" aria-label="Changed dependencies" onKeyDown={stepThroughRows}>
      {diff.dependencies.items.map(({ change, from, to, sites }) => (
        <Link
          key={change + from.id + to.id}
          className="row"
          href={address.of('explorer', { ...momentOf(change), symbol: from.id, line: sites[0]?.line })}
        >
          <ChangeBadge change={change} />
          <SymbolLabel symbol={from} />
          <ArrowRight size={14} color="var(--dim)" aria-label="uses" />
          <SymbolLabel symbol={to} />
        </Link>
      ))}
      <ShowMore list={diff.dependencies} onMore={onMore} />
    </section>
  );
}

export function Files({ diff, onMore }: Props): ReactNode {
  const address = useAddress();
  const momentOf = useMomentOfChange(diff);
  if (diff.files.total === 0) return <NoResults meta={diff.meta} icon={Equal} what="changed files" />;
  return (
    <section className="scroll" aria-label="Changed files" onKeyDown={stepThroughRows}>
      {diff.files.items.map(({ change, file }) => (
        <Link key={file} className="row" href={address.of('explorer', { ...momentOf(change), symbol: file })}>
          <ChangeBadge change={change} />
          <span className="mono clip">{file}</span>
        </Link>
      ))}
      <ShowMore list={diff.files} onMore={onMore} />
    </section>
  );
}
