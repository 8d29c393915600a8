import { afterEach, beforeEach, vi } from 'vitest';
import { SnapshotWriter } from '../../src/store/snapshot-writer.ts';

/** Has a small fixture's first snapshot set its bodies aside, as only that of a larger folder does. */
export function loadingBehind() {
  const { stage } = SnapshotWriter.prototype;
  let spy: { mockRestore(): void };
  beforeEach(() => {
    spy = vi.spyOn(SnapshotWriter.prototype, 'stage').mockImplementation(async function (graphs, removed) {
      return this.isFirst ? (await this.prepare(graphs, removed))() : stage.call(this, graphs, removed);
    });
  });
  afterEach(() => spy.mockRestore());
}
