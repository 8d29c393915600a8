import { TextInput } from '@mantine/core';
import { GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAddress } from '../address.ts';
import { useAnswer } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { firstOf, Heading, ShowMore, stepThroughRows, useLimit } from '../components/lists.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { ChangeBadge, SymbolLabel, useSymbolHref } from '../components/symbols.tsx';
import { counted, joinDetails } from '../format.ts';
import { ReviewDocument, type ReviewQuery } from '../generated/operations.ts';

export default function Review(): ReactNode {
  const address = useAddress();
  const ref = address.get('ref') ?? '';
  const [limit, showMore] = useLimit(`review ${ref}`, 100);
  return (
    <>
      <form className="toolbar" action={(form) => address.set({ ref: String(form.get('ref')).trim() })}>
        <TextInput
          key={ref}
          name="ref"
          size="xs"
          w={380}
          maw="100%"
          aria-label="Compare with"
          placeholder="Uncommitted changes. Or enter main, or HEAD~5..HEAD"
          autoComplete="off"
          spellCheck={false}
          defaultValue={ref}
        />
      </form>
      <Loaded answer={useAnswer(ReviewDocument, { diff: ref || 'HEAD', limit })}>
        {({ review }) => (
          <>
            <IncompleteWarning meta={review.meta} />
            {review.total + review.files === 0 ? (
              <Empty
                icon={GitPullRequest}
                title={`No change to code since ${review.since}`}
                hint="This compares the indexed code. Run `lode index` after an edit, or enter a branch above."
              />
            ) : (
              <div className="split" data-side="right">
                <Declarations review={review} onMore={showMore} />
                <Findings review={review} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Declarations({ review, onMore }: ReviewQuery & { onMore(): void }): ReactNode {
  const hrefOf = useSymbolHref();
  return (
    <section className="scroll" aria-label="Changed declarations" onKeyDown={stepThroughRows}>
      <Heading
        count={review.total}
        note={`In ${counted(review.files, 'file')} since ${review.since}, the riskiest first`}
      >
        Changed declarations
      </Heading>
      {review.items.map(({ symbol, change, risks, observations }) => (
        <div key={symbol.id + change} className="entry">
          <Link className="row" href={hrefOf(symbol.id)}>
            <ChangeBadge change={change} />
            <SymbolLabel symbol={symbol} />
            <span className="dim clip" style={{ marginLeft: 'auto' }}>
              {joinDetails(...risks)}
            </span>
          </Link>
          {observations.map(({ id, text }) => (
            <p key={id} className="row prose dim">
              {text}
            </p>
          ))}
        </div>
      ))}
      <ShowMore list={review} onMore={onMore} />
    </section>
  );
}

function Findings({ review: { broken, routes, cycles, dependencies, tests } }: ReviewQuery): ReactNode {
  const requests = routes.flatMap(({ requests }) => requests);
  return (
    <section className="scroll" aria-label="Findings" onKeyDown={stepThroughRows}>
      <Places
        title="Broken references"
        places={[...broken, ...requests].map((site) => ({ ...site, text: `${site.file}:${site.line}` }))}
      />
      <Places
        title="Routes"
        places={routes.map(({ change, method, path }) => ({ text: `${change} ${method} ${path}` }))}
      />
      <Places title="New cycles" places={cycles.map(({ path }) => ({ file: path[0], text: path.join(' → ') }))} />
      <Places
        title="New dependencies"
        places={dependencies.map((each) => ({ ...each, text: `${each.from || '.'} → ${each.to}` }))}
      />
      <Places title="Tests to run" places={tests.map(({ file }) => ({ file, text: file }))} />
    </section>
  );
}

function Places({
  title,
  places,
}: {
  title: string;
  places: { text: string; file?: string; line?: number | null }[];
}): ReactNode {
  const [limit, showMore] = useLimit(title, 10);
  const hrefOf = useSymbolHref();
  const shown = firstOf([...new Map(places.map((place) => [place.text, place])).values()], limit);
  return (
    shown.total > 0 && (
      <>
        <Heading count={shown.total}>{title}</Heading>
        {shown.items.map(({ text, file, line }) =>
          file ? (
            <Link key={text} className="row prose mono" href={hrefOf(file, line)}>
              {text}
            </Link>
          ) : (
            <div key={text} className="row prose mono">
              {text}
            </div>
          ),
        )}
        <ShowMore list={shown} onMore={showMore} />
      </>
    )
  );
}
