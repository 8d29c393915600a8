import { File, Folder, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useAddress } from '../address.ts';
import { Diagram, type DiagramArrow, type DiagramBox } from '../diagram/diagram.tsx';
import { counted, formatNumber } from '../format.ts';
import { readableSubgraph } from './arrange.ts';
import { type Part, type Structure, toneOf, useFolderLinks } from './structure.ts';

export function PartGraph({ structure }: { structure: Structure }): ReactNode {
  const address = useAddress();
  const hrefs = useFolderLinks();
  const chosen = structure.parts.find(({ path }) => path === address.get('part'));
  const { parts, links } = readableSubgraph(structure, chosen?.path ?? null);
  const isCut = parts.length < structure.total || links.length < structure.links.length;

  const boxes = parts.map(
    (part): DiagramBox => ({
      id: part.path,
      // Names are in a fixed-width font, so their width is known before they are drawn.
      width: Math.min(Math.max(part.name.length, 7), 30) * 7.9 + (part.kind === 'folder' ? 78 : 48),
      height: part.kind === 'folder' ? 46 : 34,
      content: <PartBox part={part} isChosen={part === chosen} />,
    }),
  );
  const arrows = links.map(
    (link): DiagramArrow => ({
      from: link.from,
      to: link.to,
      tone: link.from === address.get('from') && link.to === address.get('to') ? 'chosen' : toneOf(link),
      label: link.weight > 1 ? formatNumber(link.weight) : undefined,
      isBackward: link.closes,
      isDashed: link.typeOnly,
      isFaded: chosen && link.from !== chosen.path && link.to !== chosen.path,
      onClick: () => navigate(hrefs.imports(link)),
    }),
  );
  return (
    <>
      {isCut && (
        <div className="toolbar dim">
          Too crowded to draw whole. This is {parts.length} of {counted(structure.total, 'part')} and {links.length} of{' '}
          {counted(structure.links.length, 'link')}: the heaviest{' '}
          {chosen ? `of ${chosen.name}.` : 'ones. Choose a part to see its own.'}
        </div>
      )}
      <Diagram label="Dependencies" direction={isCut && chosen ? 'LR' : 'TB'} boxes={boxes} arrows={arrows} />
    </>
  );
}

function PartBox({ part: { path, name, kind, files, cycle }, isChosen }: { part: Part; isChosen: boolean }): ReactNode {
  const hrefs = useFolderLinks();
  const choose = hrefs.part(isChosen ? null : path);
  return (
    <div className="box narrow" data-cycle={cycle ?? undefined} data-chosen={isChosen || undefined}>
      <Link href={kind === 'folder' ? hrefs.folder(path) : choose} title={path}>
        {kind === 'folder' ? <Folder size={16} /> : <File size={15} />}
        <span className="symbol-label">
          <span className="mono clip">{name}</span>
          {kind === 'folder' && <span className="dim clip">{counted(files, 'file')}</span>}
        </span>
      </Link>
      {kind === 'folder' && (
        <Link href={choose} aria-label={`Links of ${name}`} title="Its links">
          <Info size={14} />
        </Link>
      )}
    </div>
  );
}
