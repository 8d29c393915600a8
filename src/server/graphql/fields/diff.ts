import type { Version } from '../../../core/generated/answers.ts';
import { diff } from '../../../query/diff.ts';
import { isoTime } from '../../../query/moment.ts';
import type { Resolvers } from '../../generated/resolvers.ts';
import type { StoredScope } from '../operation.ts';
import { readFrom } from '../readers.ts';

export const diffResolvers = {
  Query: {
    async diff(_, args, { operation }, info) {
      const [from, to] = await Promise.all([
        // The newest snapshot on a commit would hide every edit made since.
        operation.scopeAt(info, args.from, 'oldest'),
        args.to !== undefined ? operation.scopeAt(info, args.to) : operation.scope(info),
      ]);
      for (const end of [from, to]) operation.confirmKept(end);
      const answer = await diff(from.view, to.view, args);
      const readerOf = (change: string) => (change === 'removed' ? from : to).view.reader;
      for (const { change, symbol, previous } of answer.items) {
        readFrom(readerOf(change), symbol);
        if (previous) readFrom(from.view.reader, previous);
      }
      for (const dependency of answer.dependencies.items)
        for (const part of [dependency.from, dependency.to, ...dependency.sites])
          readFrom(readerOf(dependency.change), part);
      operation.countResults(answer.items.length + answer.dependencies.items.length + answer.files.items.length);
      return { ...answer, from: versionOf(from), to: versionOf(to) };
    },
  },
} satisfies Resolvers;

function versionOf({ dataset, snapshot: { number, time, commit, dirty } }: StoredScope): Version {
  return { dataset: dataset.name, snapshot: number, time: isoTime(time), commit, dirty };
}
