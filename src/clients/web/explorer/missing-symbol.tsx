import { SearchX } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useCurrentSnapshot } from '../api/catalog.ts';
import type { ApiError } from '../api/request.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Empty, Loading } from '../components/states.tsx';
import { useSymbolHref } from '../components/symbols.tsx';
import { MovesDocument } from '../generated/operations.ts';

/** For a name that the snapshot has no one symbol for. If the symbol is only in another file here, the page follows it. */
export function MissingSymbol({ name, error: { code, alternatives } }: { name: string; error: ApiError }): ReactNode {
  const address = useAddress();
  const hrefOf = useSymbolHref();
  const { id, isLoading } = useMovedSymbol(code === 'NOT_FOUND' ? name : null);
  useEffect(() => {
    if (id) address.set({ symbol: id, line: null, value: null, open: null }, { replace: true });
  }, [address, id]);
  if (id || isLoading) return <Loading />;
  return (
    <Empty
      icon={SearchX}
      title={code === 'AMBIGUOUS' ? 'Several symbols have this name' : 'This symbol is not in this snapshot'}
      hint={
        alternatives.length > 0
          ? 'Did you mean one of these?'
          : 'It may have been added later, or removed earlier. Move the slider to look.'
      }
    >
      {alternatives.map((fqn) => (
        <Link key={fqn} className="mono" href={hrefOf(fqn)}>
          {fqn}
        </Link>
      ))}
    </Empty>
  );
}

/** The other id that a symbol has in the snapshot in scope, by its whole history. */
function useMovedSymbol(name: string | null): { id?: string; isLoading: boolean } {
  const current = useCurrentSnapshot();
  const shown = current.isPlaceholderData ? undefined : current.data?.meta;
  const moves = useAnswer(MovesDocument, name && shown ? { name } : null, {
    scope: { dataset: shown?.dataset, at: null },
  });
  if (!shown || moves.isLoading || moves.isPlaceholderData) return { isLoading: !current.isError };
  // A worktree's history starts with its base's.
  const entry = moves.data?.history.items.findLast(
    ({ dataset, snapshot }) => dataset !== shown.dataset || snapshot <= shown.snapshot,
  );
  const isElsewhere = entry && entry.change !== 'removed' && entry.symbol.id !== name;
  return { id: isElsewhere ? entry.symbol.id : undefined, isLoading: false };
}
