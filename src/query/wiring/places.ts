import { append } from '../../core/collections.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { folderOf, joined } from '../../core/paths.ts';
import type { Call } from './call.ts';
import type { Evaluator } from './evaluator.ts';
import type { Frame } from './frame.ts';
import type { Framework } from './framework.ts';
import { FRAMEWORKS } from './generated/frameworks.ts';
import { type Field, forced, UNKNOWN } from './values.ts';

/** How a framework finds a file by its path, or by its settings. */
export interface Place {
  framework: Framework;
  rule(call: Call): void;
}

export async function placedFiles(reader: GraphReader, paths: readonly string[]): Promise<Map<string, Place[]>> {
  const manifests = new Map<string, string | undefined>();
  async function manifestIn(folder: string): Promise<string | undefined> {
    if (!manifests.has(folder)) {
      const own = await reader.text(joined(folder, 'package.json'));
      manifests.set(folder, own ?? (folder === '' ? undefined : await manifestIn(folderOf(folder))));
    }
    return manifests.get(folder);
  }
  const placed = new Map<string, Place[]>();
  for (const framework of FRAMEWORKS)
    for (const { pattern, beside, dependency, rule } of framework.files ?? []) {
      const isInUse = !beside || paths.some((path) => beside.test(path));
      for (const path of isInUse || dependency ? paths : []) {
        const match = pattern.exec(path);
        if (
          match &&
          (isInUse || (await manifestIn(match[1]?.replace(/\/$/, '') ?? ''))?.includes(`"${dependency}"`) !== false)
        )
          append(placed, path, { framework, rule: (call) => rule(call, match) });
      }
    }
  for (const framework of FRAMEWORKS)
    for (const { file, rule } of (await framework.configured?.(reader, paths)) ?? [])
      append(placed, file, { framework, rule });
  return placed;
}

/** What a file exports, with what it passes on from others. */
export function exportsOf(evaluator: Evaluator, module: Frame): Field[] {
  const modules = new Set([module]);
  for (const { file } of modules)
    for (const target of file.sketch.reexports.flatMap((at) => file.targetsAt(at))) {
      const other = forced(evaluator.declared(target));
      if (other.is === 'module') modules.add(other.frame);
    }
  return [...modules].flatMap((frame) =>
    [...frame.body.variables.keys()]
      .filter((name) => (frame.file.sketch.exports?.has(name) ?? true) && (frame === module || name !== 'default'))
      .map((name) => ({ name, value: evaluator.variable(name, frame) ?? UNKNOWN })),
  );
}
