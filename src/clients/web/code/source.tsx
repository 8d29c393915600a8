import { type ReactNode, useMemo } from 'react';
import { CodeLine, type CodeLink } from './code-line.tsx';
import { highlighter, linesOf } from './highlight.ts';
import { Listing } from './listing.tsx';

interface Props {
  file: string;
  text: string;
  startLine: number;
  /** The number of a line to mark and scroll to. */
  chosen?: number;
  linksOn?(line: number): CodeLink[];
}

export function Source({ file, text, startLine, chosen, linksOn }: Props): ReactNode {
  const lines = useMemo(() => linesOf(text), [text]);
  const tokensOf = useMemo(() => highlighter(lines, file), [lines, file]);
  return (
    <Listing label="Source" count={lines.length} reveal={chosen && chosen - startLine}>
      {(index) => (
        <div className="line" data-mark={startLine + index === chosen ? 'chosen' : undefined}>
          <span className="gutter">{startLine + index}</span>
          <CodeLine tokens={tokensOf(index)} links={linksOn?.(startLine + index)} />
        </div>
      )}
    </Listing>
  );
}
