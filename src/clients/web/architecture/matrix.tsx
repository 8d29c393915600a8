import type { KeyboardEvent, ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { counted } from '../format.ts';
import { inLayers } from './arrange.ts';
import { type Part, type Structure, toneOf, useFolderLinks } from './structure.ts';

const MAX_PARTS = 36;

/** A row for each part, with a mark under each part that it uses. It has no lines to cross, however many links there are. */
export function Matrix({ structure }: { structure: Structure }): ReactNode {
  const address = useAddress();
  const hrefs = useFolderLinks();
  const chosen = address.get('part');
  const ranks = new Map(structure.parts.map(({ path }, rank) => [path, rank]));
  const parts = inLayers(structure).filter(({ path }) => path === chosen || (ranks.get(path) ?? 0) < MAX_PARTS);
  const links = new Map(structure.links.map((link) => [`${link.from}\n${link.to}`, link]));
  const labelOf = ({ name, kind }: Part): string => (kind === 'folder' ? `${name}/` : name);

  function cell(user: Part, used: Part): ReactNode {
    const link = links.get(`${user.path}\n${used.path}`);
    if (!link) return null;
    const label = `${user.name} uses ${used.name}${link.closes ? ', which closes a cycle' : ''}`;
    return (
      <Link
        href={hrefs.imports(link)}
        tabIndex={-1}
        title={label}
        aria-label={label}
        aria-current={link.from === address.get('from') && link.to === address.get('to')}
        data-tone={toneOf(link)}
        data-type-only={link.typeOnly || undefined}
      >
        {link.weight > 999 ? `${Math.floor(link.weight / 1000)}k` : link.weight > 1 ? link.weight : ''}
      </Link>
    );
  }

  return (
    <>
      <div className="toolbar dim">
        {parts.length < structure.total &&
          `The ${parts.length} most connected of ${counted(structure.total, 'part')}. `}
        Each row uses the columns that it marks. Marks below the diagonal close a cycle.
      </div>
      <div className="scroll">
        <table className="matrix" aria-label="Dependencies" onKeyDown={stepThroughCells}>
          <thead>
            <tr>
              <td />
              {parts.map((part) => (
                <th key={part.path} scope="col" title={part.name}>
                  <span className="clip">{labelOf(part)}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {parts.map((user) => (
              <tr key={user.path} data-chosen={user.path === chosen || undefined}>
                <th scope="row">
                  <Link className="clip" href={hrefs.part(user.path)} title={user.name}>
                    {labelOf(user)}
                  </Link>
                </th>
                {parts.map((used) => (
                  <td
                    key={used.path}
                    data-self={used === user || undefined}
                    data-chosen={used.path === chosen || undefined}
                  >
                    {cell(user, used)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** The arrow keys go to the next mark in their direction, which spares the Tab key hundreds of stops. */
function stepThroughCells(event: KeyboardEvent<HTMLTableElement>): void {
  const [down, right] =
    { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const start = (event.target as HTMLElement).closest<HTMLTableCellElement>('td, th');
  if (down === undefined || right === undefined || !start) return;
  event.preventDefault();
  const { rowIndex } = start.parentElement as HTMLTableRowElement;
  for (let step = 1; ; step++) {
    const cell = event.currentTarget.rows[rowIndex + step * down]?.cells[start.cellIndex + step * right];
    const link = cell?.querySelector('a');
    link?.focus();
    if (link || !cell) return;
  }
}
