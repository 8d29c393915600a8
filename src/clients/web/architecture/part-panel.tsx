import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSymbolHref } from '../components/symbols.tsx';
import { counted, formatNumber } from '../format.ts';
import { LinkList, PanelTitle } from './panel.tsx';
import type { Part, Structure } from './structure.ts';
import { useFolderLinks } from './structure.ts';

export function PartPanel({ structure, part }: { structure: Structure; part: Part }): ReactNode {
  const hrefs = useFolderLinks();
  const sourceOf = useSymbolHref();
  const links = structure.links.toSorted((a, b) => b.weight - a.weight);
  const isFolder = part.kind === 'folder';
  return (
    <>
      <PanelTitle back={hrefs.part(null)}>{part.name}</PanelTitle>
      <Stack px="md" gap="xs" align="flex-start">
        <span className="dim">
          {isFolder && `${counted(part.files, 'file')}. `}
          {part.usesOutside + part.usedOutside > 0 &&
            `Beyond this folder: ${counted(part.usesOutside, 'import')} out, ${formatNumber(part.usedOutside)} in.`}
        </span>
        <Button
          component={Link}
          href={isFolder ? hrefs.folder(part.path) : sourceOf(part.path)}
          variant="default"
          size="compact-xs"
        >
          {isFolder ? 'Open the folder' : 'Open the source'}
        </Button>
      </Stack>
      <LinkList title="Uses" folder={structure.path} links={links.filter(({ from }) => from === part.path)} />
      <LinkList title="Used by" folder={structure.path} links={links.filter(({ to }) => to === part.path)} />
    </>
  );
}
