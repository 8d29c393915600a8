import { Pill, Select, Tabs } from '@mantine/core';
import { ArrowRight, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAddress } from '../address.ts';
import { useAnsweringDataset, useCurrentSnapshot, useMomentOf, useSnapshots } from '../api/catalog.ts';
import { useAnswer, useScope } from '../api/use-answer.ts';
import { IncompleteWarning } from '../components/gaps.tsx';
import { useLimit } from '../components/lists.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { commitText, formatNumber, formatTime, joinDetails } from '../format.ts';
import { DiffDocument, type ShownSnapshotFragment } from '../generated/operations.ts';
import { Declarations } from './declarations.tsx';
import { Dependencies, Files } from './lists.tsx';

const TABS = { declarations: Declarations, dependencies: Dependencies, files: Files };

/** Compares the slider's snapshot with another, which is by default the one before it. */
export default function Changes(): ReactNode {
  const [snapshots, current] = [useSnapshots(), useCurrentSnapshot()];
  return (
    <Loaded answer={snapshots}>
      {({ snapshots }) => (
        <Loaded answer={current}>
          {({ snapshot }) => <Range snapshots={snapshots.items} to={snapshot.snapshot} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Range({ snapshots, to }: { snapshots: ShownSnapshotFragment[]; to: number }): ReactNode {
  const address = useAddress();
  const momentOf = useMomentOf();
  const hasBase = Boolean(useAnsweringDataset()?.base);
  const before = snapshots.findLast(({ snapshot }) => snapshot < to)?.snapshot.toString();
  const from = address.get('from') ?? before ?? (hasBase ? 'base' : null);
  const options = snapshots.toReversed().map((each) => ({
    value: String(each.snapshot),
    label: joinDetails(`Snapshot ${each.snapshot}`, formatTime(each.time), commitText(each)),
  }));
  // `from` can also be a time or a git ref.
  const others = [...new Set([from, hasBase ? 'base' : null])].flatMap((value) =>
    value && !options.some((option) => option.value === value) ? [{ value, label: value }] : [],
  );
  const shared = { size: 'xs', w: 380, maw: '100%', searchable: true, limit: 100, allowDeselect: false };
  return (
    <>
      <div className="toolbar">
        <Select
          {...shared}
          aria-label="From"
          placeholder="From"
          data={[...others, ...options]}
          value={from}
          onChange={(from) => address.set({ from })}
        />
        <ArrowRight size={16} color="var(--dim)" />
        <Select
          {...shared}
          aria-label="To"
          data={options}
          value={String(to)}
          onChange={(at) => address.set(momentOf(Number(at)))}
        />
        {address.get('path') && (
          <Pill
            withRemoveButton
            removeButtonProps={{ 'aria-label': 'Show all files', 'aria-hidden': false, tabIndex: 0 }}
            onRemove={() => address.set({ path: null })}
          >
            Only {address.get('path')}
          </Pill>
        )}
      </div>
      {from ? (
        <Comparison from={from} to={to} />
      ) : (
        <Empty
          icon={GitCompareArrows}
          title="There is nothing earlier to compare with"
          hint={
            snapshots.length > 1
              ? 'This is the oldest snapshot. Move the slider to a later one.'
              : 'Edit some code and run `lode index` for a second snapshot.'
          }
        />
      )}
    </>
  );
}

function Comparison({ from, to }: { from: string; to: number }): ReactNode {
  const [asked, dataset] = [useScope().dataset, useAnsweringDataset()?.name];
  // The number in `from` is one of the answering dataset's.
  const scope = dataset === asked ? undefined : { dataset, at: String(to) };
  const address = useAddress();
  const [limit, showMore] = useLimit(`changes ${from}`, 200);
  const tab = (['dependencies', 'files'] as const).find((each) => each === address.get('tab')) ?? 'declarations';
  const Panel = TABS[tab];
  const count = (total: number): ReactNode => <span className="dim">{formatNumber(total)}</span>;
  return (
    <Loaded answer={useAnswer(DiffDocument, { from, path: address.get('path'), limit }, { scope, keepPrevious: true })}>
      {({ diff }) => (
        <Tabs className="pane" bg="var(--surface)" value={tab} onChange={(tab) => address.set({ tab })}>
          <Tabs.List>
            <Tabs.Tab value="declarations">Declarations {count(diff.total)}</Tabs.Tab>
            <Tabs.Tab value="dependencies">Dependencies {count(diff.dependencies.total)}</Tabs.Tab>
            <Tabs.Tab value="files">Files {count(diff.files.total)}</Tabs.Tab>
          </Tabs.List>
          <IncompleteWarning meta={diff.meta} />
          <Tabs.Panel value={tab} className="pane">
            <Panel diff={diff} onMore={showMore} />
          </Tabs.Panel>
        </Tabs>
      )}
    </Loaded>
  );
}
