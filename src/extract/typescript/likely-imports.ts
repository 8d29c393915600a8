import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ModuleKind, type ModuleResolutionEntry } from 'typescript/sync';
import { remembered } from '../../core/collections.ts';
import { attempt } from '../../core/errors.ts';
import type { Group, Layout } from './layout.ts';
import type { Mode, Request } from './modules.ts';

const SPECIFIER = /\b(?:from|import) ["']([\w@#~$./:-]{1,300})["']/g;

/**
 * Resolves ahead what a program will probably import, since the compiler otherwise calls back for each import, one
 * trip at a time. It goes by a glance at the text: the compiler ignores a wrong guess, and asks for what was missed.
 */
export class LikelyImports {
  private readonly specifiers = new Map<string, string[]>();

  constructor(private readonly layout: Layout) {}

  of(group: Group): ModuleResolutionEntry[] {
    const entries: ModuleResolutionEntry[] = [];
    const reached = new Set(group.roots);
    const asked = new Set<string>();
    for (let files = group.roots; files.length > 0; ) {
      const requests = files
        .flatMap((file) => this.requestsOf(file, group))
        .filter((request) => asked.size < asked.add(request.join('\0')).size);
      files = [];
      for (const [at, found] of group.resolveAll(requests).entries()) {
        const [moduleName, containingDirectory, resolutionMode] = requests[at] as Request;
        entries.push({ moduleName, containingDirectory, resolutionMode, result: found ?? {} });
        if (found && reached.size < reached.add(found.resolvedFileName).size) files.push(found.resolvedFileName);
      }
    }
    return entries;
  }

  private requestsOf(file: string, group: Group): Request[] {
    if (!this.layout.sources.has(file)) return [];
    const specifiers = remembered(this.specifiers, file, () => {
      const text = attempt(() => readFileSync(this.layout.sources.onDisk(file), 'latin1')) ?? '';
      // A copy, since a part of a string keeps the whole of it in memory.
      return structuredClone(Array.from(text.matchAll(SPECIFIER), ([, specifier]) => specifier as string));
    });
    const [folder, mode] = [path.posix.dirname(file), this.modeOf(file, group)];
    return specifiers.map((specifier) => [specifier, folder, mode]);
  }

  private modeOf(file: string, { options }: Group): Mode {
    const isModule =
      /\.m[jt]s$/.test(file) ||
      (!/\.c[jt]s$/.test(file) && (options.module === ModuleKind.Preserve || this.layout.workspace.isModule(file)));
    return isModule ? ModuleKind.ESNext : ModuleKind.CommonJS;
  }
}
