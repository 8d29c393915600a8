import { Alert, Spoiler } from '@mantine/core';
import { Package } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { groupBy } from '../../../core/collections.ts';
import { useAddress } from '../address.ts';
import { type CodeSymbol, META, type Meta } from '../api/shapes.ts';
import { useAnswer } from '../api/use-answer.ts';
import type { CodeLink } from '../code/code-line.tsx';
import { Source } from '../code/source.tsx';
import { Caveat } from '../parts/gaps.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { useSymbolHref } from '../parts/symbols.tsx';

// Apart, so that a long file can be read before its thousands of references have come.
const TEXT = `query ($id: String!) { source(symbol: $id) { text startLine startColumn target { doc } ${META} } }`;
const REFERENCES = `query ($id: String!) {
  source(symbol: $id) { references { line column length symbol { id fqn } } meta { snapshot } }
}`;

interface Text {
  source: { text: string; startLine: number; startColumn: number; target: { doc: string | null }; meta: Meta };
}

interface References {
  source: {
    references: { line: number; column: number; length: number; symbol: Pick<CodeSymbol, 'id' | 'fqn'> }[];
    meta: Pick<Meta, 'snapshot'>;
  };
}

export function SourceTab({ symbol: { id, file, package: library } }: { symbol: CodeSymbol }): ReactNode {
  const chosen = Number(useAddress().get('line')) || undefined;
  const hrefOf = useSymbolHref();
  const text = useAnswer<Text>(TEXT, { id }, { enabled: file !== null });
  const { data, error } = useAnswer<References>(REFERENCES, { id }, { enabled: file !== null });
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
          <Caveat meta={meta} />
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
