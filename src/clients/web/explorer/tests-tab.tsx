import { FlaskConicalOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { casesText, testReasonText } from '../../shared/tests.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning, NoResults } from '../components/gaps.tsx';
import { firstOf, Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Loaded } from '../components/states.tsx';
import { useSymbolHref } from '../components/symbols.tsx';
import { type ShownSymbolFragment, TestsDocument } from '../generated/operations.ts';

export function TestsTab({ symbol: { id } }: { symbol: ShownSymbolFragment }): ReactNode {
  const hrefOf = useSymbolHref();
  const [limit, showMore] = useLimit(`tests ${id}`, 50);
  return (
    <Loaded answer={useAnswer(TestsDocument, { id })}>
      {({ impact }) => {
        // A possible use leaves the answer incomplete, but its tests are listed.
        const meta = { ...impact.meta, complete: impact.testsComplete };
        const list = firstOf(impact.tests, limit);
        return (
          <section className="scroll" aria-label="Tests" onKeyDown={stepThroughRows}>
            <IncompleteWarning meta={meta} />
            {list.total === 0 ? (
              <NoResults meta={meta} icon={FlaskConicalOff} what="tests" />
            ) : (
              <Heading count={list.total} note="To run after a change to it, the most relevant first">
                Test files
              </Heading>
            )}
            {list.items.map((test) => (
              <div key={test.file} className="entry">
                <Link className="row" href={hrefOf(test.file)}>
                  <span className="clip">{test.file}</span>
                  <span className="dim clip">{testReasonText(test)}</span>
                </Link>
                {test.cases.length > 0 && (
                  <div className="row site" title={test.cases.join('\n')}>
                    <span className="clip">{casesText(test, (name) => `“${name}”`)}</span>
                  </div>
                )}
              </div>
            ))}
            <ShowMore list={list} onMore={showMore} />
          </section>
        );
      }}
    </Loaded>
  );
}
