import { ArrowRight, Equal } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { ChangeMark } from '../parts/change-mark.tsx';
import { None } from '../parts/gaps.tsx';
import { More, stepThroughRows } from '../parts/lists.tsx';
import { SymbolLabel } from '../parts/symbols.tsx';
import { type Difference, scopeOf } from './difference.ts';

interface Props {
  diff: Difference;
  onMore(): void;
}

export function Dependencies({ diff, onMore }: Props): ReactNode {
  const address = useAddress();
  if (diff.dependencies.total === 0) return <None meta={diff.meta} icon={Equal} what="added or removed dependencies" />;
  return (
    <section className="scroll" aria-label="Changed dependencies" onKeyDown={stepThroughRows}>
      {diff.dependencies.items.map(({ change, from, to, sites }) => (
        <Link
          key={change + from.id + to.id}
          className="row"
          href={address.of('explorer', { ...scopeOf(change, diff), symbol: from.id, line: sites[0]?.line })}
        >
          <ChangeMark change={change} />
          <SymbolLabel symbol={from} />
          <ArrowRight size={14} color="var(--dim)" aria-label="uses" />
          <SymbolLabel symbol={to} />
        </Link>
      ))}
      <More list={diff.dependencies} onMore={onMore} />
    </section>
  );
}

export function Files({ diff, onMore }: Props): ReactNode {
  const address = useAddress();
  if (diff.files.total === 0) return <None meta={diff.meta} icon={Equal} what="added or removed files" />;
  return (
    <section className="scroll" aria-label="Changed files" onKeyDown={stepThroughRows}>
      {diff.files.items.map(({ change, file }) => (
        <Link key={file} className="row" href={address.of('explorer', { ...scopeOf(change, diff), symbol: file })}>
          <ChangeMark change={change} />
          <span className="mono clip">{file}</span>
        </Link>
      ))}
      <More list={diff.files} onMore={onMore} />
    </section>
  );
}
