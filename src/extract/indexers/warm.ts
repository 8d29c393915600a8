import type { ScipDocument } from '../formats/scip.ts';
import type { Module } from '../languages/indexer.ts';
import type { Mapper } from '../syntax/map.ts';
import type { IndexResult } from './indexes.ts';
import type { Inputs } from './inputs.ts';

/** A module's index, read. */
export interface ModuleIndex extends IndexResult {
  key: string;
  /** By their paths from the root. */
  documents: Map<string, ScipDocument[]>;
}

/** One language's files as its indexer last saw them. */
export interface Seen {
  tool: string;
  inputs: Inputs;
  modules: Module[];
  /** By folder. */
  indexes: Map<string, ModuleIndex>;
}

/** What one language of a folder keeps in memory from one run to the next. Losing it only costs time. */
export class Warm {
  seen?: Seen;
  mapper?: Mapper;
  private readonly held = new Map<string, { close?(): void }>();

  keep<Value extends object>(name: string, open: () => Value): Value {
    if (!this.held.has(name)) this.held.set(name, open());
    return this.held.get(name) as Value;
  }

  /** The sources whose text differs from what was seen, if nothing else does. */
  editedIn(inputs: Inputs, modules: readonly Module[], tool: string): string[] | undefined {
    const { seen } = this;
    const isAlike =
      seen?.tool === tool &&
      seen.inputs.hashes.size === inputs.hashes.size &&
      JSON.stringify([seen.modules, seen.inputs.sources]) === JSON.stringify([modules, inputs.sources]);
    if (!isAlike) return undefined;
    const edited = [...inputs.hashes].flatMap(([file, hash]) => (seen.inputs.hashes.get(file) === hash ? [] : file));
    const [sources, settings] = [new Set(inputs.sources), new Set(inputs.settings)];
    return edited.every((file) => sources.has(file) && !settings.has(file)) ? edited : undefined;
  }

  /** Lets go of what the tool has kept. */
  close(): void {
    for (const value of this.held.values()) value.close?.();
    this.held.clear();
  }
}
