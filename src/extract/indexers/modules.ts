import { groupBy } from '../../core/collections.ts';
import { digest } from '../../core/graph/ids.ts';
import { folderOf, liesIn, nearest } from '../../core/paths.ts';
import type { SourceSet } from '../../workspace/files/source-sets.ts';
import type { Module } from '../languages/indexer.ts';

/** A module with sources to index. */
export interface PlannedModule {
  module: Module;
  needed: Module[];
  sources: string[];
  /** Equal keys mean equal indexes, in any checkout. */
  key: string;
}

/** `hashes` has each of a source set's files and installs, and `tool` is the indexer's version. */
export function planModules(
  modules: Module[],
  sourceSet: SourceSet,
  hashes: Map<string, string>,
  tool: string,
): PlannedModule[] {
  const ownerOf = nearest(modules);
  const inputs = groupBy([...hashes.keys()], ownerOf);
  const sources = groupBy(sourceSet.sources, ownerOf);
  const hashOf = (files: string[]): string => digest(JSON.stringify(files.map((file) => [file, hashes.get(file)])));
  const own = new Map(modules.map((module) => [module, hashOf(inputs.get(module) ?? [])]));
  const code = new Set([...sourceSet.sources, ...sourceSet.supporting]);
  const settings = [...hashes.keys()].filter((name) => !code.has(name));
  return modules
    .filter((module) => sources.has(module))
    .map((module) => {
      const reached = new Set([module]);
      for (const { needs } of reached) for (const each of needs) reached.add(ownerOf(each) ?? module);
      // Tools look upwards for a workspace, an environment or a hidden folder of settings.
      const above = settings.filter((name) => liesIn(module.folder, folderOf(name).replace(/(^|\/)\.[^/]+$/, '')));
      const key = digest(JSON.stringify([tool, hashOf(above), [...reached].map((each) => [each, own.get(each)])]));
      return { module, needed: [...reached].slice(1), sources: sources.get(module) as string[], key };
    });
}
