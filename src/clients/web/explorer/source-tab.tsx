import { Alert, Spoiler } from '@mantine/core';
import { Package } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { groupBy } from '../../../core/collections.ts';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import type { CodeLink } from '../code/code-line.tsx';
import { Source } from '../code/source.tsx';
import { IncompleteWarning } from '../components/gaps.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { useSymbolHref } from '../components/symbols.tsx';
import { type ShownSymbolFragment, SourceReferencesDocument, SourceTextDocument } from '../generated/operations.ts';

export function SourceTab({ symbol: { id, file, package: library } }: { symbol: ShownSymbolFragment }): ReactNode {
  const chosen = Number(useAddress().get('line')) || undefined;
  const hrefOf = useSymbolHref();
  const variables = file === null ? null : { id };
  const text = useAnswer(SourceTextDocument, variables);
  const { data, error } = useAnswer(SourceReferencesDocument, variables);
  const byLine = useMemo(() => groupBy(data?.source.references ?? [], ({ line }) => line), [data]);
  if (file === null)
    return (
      <Empty
        icon={Package}
        title={`This is in ${library}`}
        hint="A library’s source is not stored. The other tabs show how this project uses it."
      />
    );

  const linksOn = (line: number): CodeLink[] =>
    (byLine.get(line) ?? [])
      .filter(({ symbol }) => symbol.id !== id)
      .map(({ column, length, symbol }) => ({
        start: column - 1,
        end: column - 1 + length,
        href: hrefOf(symbol.id),
        title: symbol.fqn,
      }));
  return (
    <Loaded answer={text}>
      {({ source: { text, startLine, startColumn, target, meta } }) => (
        <>
          <IncompleteWarning meta={meta} />
          {error && (
            <Alert color="red" radius={0} py={6} flex="none">
              The references could not be loaded. {error.message}
            </Alert>
          )}
          {target.doc && (
            <Spoiler className="doc" maxHeight={44} showLabel="More" hideLabel="Less">
              <p className="prose">{target.doc}</p>
            </Spoiler>
          )}
          <Source
            file={file}
            text={' '.repeat(startColumn - 1) + text}
            startLine={startLine}
            chosen={chosen}
            linksOn={data?.source.meta.snapshot === meta.snapshot ? linksOn : undefined}
          />
        </>
      )}
    </Loaded>
  );
}
