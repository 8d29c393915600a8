import { File, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useSymbolHref } from '../components/symbols.tsx';
import { Diagram, type DiagramArrow, type DiagramBox } from '../diagram/diagram.tsx';
import { counted, formatNumber } from '../format.ts';
import type { MapQuery } from '../generated/operations.ts';

/** With all of them, the arrows would hide the parts. */
const ARROWS_FROM_EACH = 3;

type Overview = MapQuery['overview'];

/** The parts of a folder, each with its heaviest links. A part opens its own map, or its file. */
export function Parts({ overview: { path, parts } }: { overview: Overview }): ReactNode {
  const address = useAddress();
  const hrefOf = useSymbolHref();
  const boxes = parts.map((part): DiagramBox => {
    const isLoose = part.path.endsWith('*');
    const steps = (path === '' ? part.path : part.path.slice(path.length + 1)).split('/');
    const name = steps.splice(isLoose ? -2 : -1).join('/');
    const within = steps.join('/');
    const isFile = part.files === 1 && !isLoose;
    const href = isLoose
      ? address.of('architecture', { folder: part.path.slice(0, -2) })
      : isFile
        ? hrefOf(part.path)
        : address.with({ folder: part.path });
    return {
      id: part.path,
      width: Math.min(Math.max(name.length, within.length * 0.8, 12), 30) * 7.9 + 52,
      height: within ? 62 : 46,
      content: (
        <div className="box narrow">
          <Link href={href} title={[part.package ?? part.path, ...part.keySymbols.map(({ name }) => name)].join('\n')}>
            {isFile ? <File size={15} /> : <Folder size={16} />}
            <span className="symbol-label">
              {within && <span className="dim clip">{within}</span>}
              <span className="mono clip">{name}</span>
              <span className="dim clip">{isFile ? part.keySymbols[0]?.name : counted(part.files, 'file')}</span>
            </span>
          </Link>
        </div>
      ),
    };
  });
  const arrows = parts.flatMap((part) =>
    part.uses
      .filter(({ name }) => parts.some((other) => other.path === name))
      .slice(0, ARROWS_FROM_EACH)
      .map(
        ({ name, count }): DiagramArrow => ({
          from: part.path,
          to: name,
          label: count > 1 ? formatNumber(count) : undefined,
        }),
      ),
  );
  return <Diagram label="Parts" direction="LR" boxes={boxes} arrows={arrows} />;
}
