import { LodeError } from '../core/errors.ts';
import { fileIdentity } from '../core/graph/ids.ts';
import type { RevisionReader } from '../core/graph/reader.ts';
import { liesIn } from '../core/paths.ts';
import type { View } from './view.ts';

/** The part of a snapshot that lies in one file or folder, with the libraries that it uses. */
export function confine(view: View<RevisionReader>, folder: string): View<RevisionReader> {
  const { reader } = view;
  const isIn = ({ file }: { file: string | null }): boolean => file === null || liesIn(file, folder);
  const kept = async <Item extends { file: string | null }>(items: Promise<Item[]>): Promise<Item[]> =>
    (await items).filter(isIn);
  const keptAt = async <Item extends { node: { file: string | null } }>(items: Promise<Item[]>): Promise<Item[]> =>
    (await items).filter(({ node }) => isIn(node));
  const confined: RevisionReader = {
    nodes: (ids) => kept(reader.nodes(ids)),
    named: (names, words) => kept(reader.named(names, words)),
    variablesNamed: (names) => kept(reader.variablesNamed(names)),
    // They only lead to suggestions, which are then looked up here.
    names: () => reader.names(),
    files: async () => (await reader.files()).filter((file) => liesIn(file, folder)),
    declarationsIn: (ids) => kept(reader.declarationsIn(ids)),
    links: (ids, types, direction) => keptAt(reader.links(ids, types, direction)),
    unresolvedNamed: (names) => keptAt(reader.unresolvedNamed(names)),
    unresolvedFrom: (ids) => keptAt(reader.unresolvedFrom(ids)),
    dependencies: () => kept(reader.dependencies()),
    fileLinks: async () =>
      (await reader.fileLinks()).filter(({ from, to }) => liesIn(from, folder) && liesIn(to, folder)),
    text: async (file) => (liesIn(file, folder) ? reader.text(file) : undefined),
    filesContaining: async (text) => (await reader.filesContaining(text)).filter((file) => liesIn(file, folder)),
    mentions: async (names) => (await reader.mentions(names))?.filter(isIn),
    async revisions() {
      const files = (await confined.files()).map((file) => fileIdentity(file).id);
      const [all, declarations] = await Promise.all([reader.revisions(), reader.declarationsIn(files)]);
      const own = new Set([...files, ...declarations.map(({ id }) => id)]);
      return new Map([...all].filter(([id]) => own.has(id)));
    },
  };
  return { ...view, reader: confined, confinedTo: folder };
}

/** The narrower of a folder that was asked for and the one that a view is confined to. */
export function confinedFolder({ confinedTo = '' }: View, folder: string): string {
  if (liesIn(confinedTo, folder)) return confinedTo;
  if (liesIn(folder, confinedTo)) return folder;
  throw outside(folder, confinedTo);
}

export function outside(what: string, folder: string): LodeError {
  return new LodeError('REFUSED', `${what} lies outside ${folder}, which this session's reads are confined to.`);
}
