import { Button } from '@mantine/core';
import { useQueries } from '@tanstack/react-query';
import { Crosshair, Ellipsis } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useQueryOptions } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { Failure, Loading } from '../components/states.tsx';
import { SymbolLabel } from '../components/symbols.tsx';
import { Diagram, type DiagramArrow, type DiagramBox } from '../diagram/diagram.tsx';
import { formatNumber } from '../format.ts';
import {
  DependenciesDocument,
  DependentsDocument,
  type ShownNeighboursFragment,
  type ShownSymbolFragment,
} from '../generated/operations.ts';
import { type Branch, neighbourhoodOf, parseBranch } from './neighbourhood.ts';

const PAGE = 7;
const MAX_SYMBOLS = 80;
const WIDTH = 230;

/** A symbol between its users and what it uses. The address lists the open branches, once for each page of one. */
export default function GraphTab({ symbol: centre }: { symbol: ShownSymbolFragment }): ReactNode {
  const address = useAddress();
  const optionsFor = useQueryOptions();
  const opened = (address.get('open')?.split(',') ?? []).slice(0, MAX_SYMBOLS) as Branch[];
  const pages: Branch[] = [`in:${centre.id}`, `out:${centre.id}`, ...opened];
  const branches = [...new Set(pages)];
  const results = useQueries({
    queries: branches.map((branch) => {
      const { isIn, id } = parseBranch(branch);
      return optionsFor(isIn ? DependentsDocument : DependenciesDocument, { id, limit: 2 * MAX_SYMBOLS });
    }),
  });
  // `useQueries` keeps no answer while another snapshot's loads, and the graph would blink as the slider moves.
  const known = useRef(new Map<Branch, ShownNeighboursFragment | undefined>()).current;
  const lists = new Map(
    branches.map((branch, at) => [branch, results[at]?.isPending ? known.get(branch) : results[at]?.data?.list]),
  );
  for (const [branch, list] of lists) known.set(branch, list);

  // A symbol that was opened may not be in this snapshot, and nothing then leads to it.
  const failed = results.find(({ error }) => error && error.code !== 'NOT_FOUND');
  if (failed?.error) return <Failure error={failed.error} retry={failed.refetch} />;
  if (branches.slice(0, 2).some((branch) => !lists.get(branch))) return <Loading />;

  const limitOf = (branch: Branch): number => PAGE * pages.filter((page) => page === branch).length;
  const { symbols, uses, cutBranches } = neighbourhoodOf(centre, lists, limitOf);
  const isFull = symbols.size >= MAX_SYMBOLS;
  const setOpen = (open: Branch[]): void => address.set({ open: open.join(',') });

  const boxes = [...symbols.values()].map(({ symbol, branch }): DiagramBox => {
    const box = { id: symbol.id, width: WIDTH, height: 44 };
    if (!branch) return { ...box, content: <CentreBox symbol={symbol} /> };
    const isOpen = opened.includes(branch);
    const toggle = (): void => setOpen(isOpen ? opened.filter((each) => each !== branch) : [...opened, branch]);
    return {
      ...box,
      content: (
        <SymbolBox
          symbol={symbol}
          isOpen={isOpen}
          next={lists.get(branch)}
          onToggle={isFull && !isOpen ? undefined : toggle}
        />
      ),
    };
  });
  const arrows: DiagramArrow[] = [...uses.values()];
  for (const { branch, count } of cutBranches) {
    const { isIn, id } = parseBranch(branch);
    const content = (
      <div className="box" data-more>
        <button type="button" disabled={isFull} onClick={() => setOpen([...opened, branch])}>
          <Ellipsis size={14} /> {formatNumber(count)} more
        </button>
      </div>
    );
    boxes.push({ id: branch, width: WIDTH, height: 30, content });
    arrows.push({ from: isIn ? branch : id, to: isIn ? id : branch, isDashed: true });
  }

  const incomplete = [...lists.values()].find((list) => list?.meta.complete === false);
  const [users = 0, used = 0] = [...lists.values()].map((list) => list?.total);
  const latest = opened.at(-1);
  return (
    <>
      <div className="toolbar">
        <span className="dim" style={{ flex: 1 }}>
          {isFull
            ? `More than ${MAX_SYMBOLS} symbols cannot be read at once. Close some, or centre on another.`
            : `Used by ${formatNumber(users)} on the left, and uses ${formatNumber(used)} on the right. Click a symbol to go on from it.`}
        </span>
        <Button variant="default" size="compact-xs" disabled={opened.length === 0} onClick={() => setOpen([])}>
          Collapse all
        </Button>
      </div>
      {incomplete && <IncompleteWarning meta={incomplete.meta} />}
      <Diagram
        label="Graph"
        direction="LR"
        boxes={boxes}
        arrows={arrows}
        focus={latest ? parseBranch(latest).id : centre.id}
      />
    </>
  );
}

function CentreBox({ symbol }: { symbol: ShownSymbolFragment }): ReactNode {
  return (
    <div className="box narrow" data-chosen>
      <div>
        <SymbolLabel symbol={symbol} />
      </div>
    </div>
  );
}

interface SymbolBoxProps {
  symbol: ShownSymbolFragment;
  isOpen: boolean;
  /** What lies beyond it, once it is open. */
  next?: ShownNeighboursFragment;
  onToggle?(): void;
}

function SymbolBox({ symbol, isOpen, next, onToggle }: SymbolBoxProps): ReactNode {
  const centred = useAddress().with({ symbol: symbol.id, open: null, line: null, value: null });
  return (
    <div className="box narrow" data-open={isOpen || undefined}>
      <button type="button" aria-expanded={isOpen} disabled={!onToggle} onClick={onToggle}>
        <SymbolLabel symbol={symbol} />
        {next?.total === 0 && <span className="dim">{next.meta.complete ? 'none' : 'none known'}</span>}
      </button>
      <Link href={centred} aria-label={`Centre on ${symbol.name}`} title="Centre on it">
        <Crosshair size={14} />
      </Link>
    </div>
  );
}
