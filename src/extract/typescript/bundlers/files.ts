import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import type * as ts from 'typescript/ast';
import type { API } from 'typescript/sync';
import { countLeading, once, remembered } from '../../../core/collections.ts';
import { attempt } from '../../../core/errors.ts';
import { decodeText } from '../../../core/text.ts';
import { type Sources, stemOf } from '../sources.ts';
import { fromJson, type Value } from './values.ts';

const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts'];

/** They are read again after many an edit, and parsing them would be most of that time. */
const lastRead = new WeakMap<API, ConfigFiles['scripts']>();

/** The files that configs are read from. They are all listed ones, so that a change to any is noticed. */
export class ConfigFiles {
  /** The scripts that have been read. */
  readonly scripts = new Map<string, ts.SourceFile | undefined>();
  private readonly settings: Set<string>;
  private readonly earlier: ConfigFiles['scripts'] | undefined;
  private readonly sorted = once(() => this.sources.scripts.toSorted());

  constructor(
    private readonly api: API,
    readonly sources: Sources,
  ) {
    this.settings = new Set(sources.settings);
    this.earlier = lastRead.get(api);
    lastRead.set(api, this.scripts);
  }

  isSetting(file: string): boolean {
    return this.settings.has(file);
  }

  /** The scripts in a folder, at any depth. */
  scriptsIn(folder: string): string[] {
    const scripts = this.sorted();
    // In that order, `0` follows `/`.
    const [start, end] = ['/', '0'].map((next) => countLeading(scripts, (each) => each < folder + next));
    return scripts.slice(start, end);
  }

  hasFolder(folder: string): boolean {
    return this.scriptsIn(folder).length > 0;
  }

  /** The script or setting that a path names, with or without its ending. */
  find(target: string): string | undefined {
    const { sources } = this;
    const names = [stemOf(target), path.posix.join(target, 'index')].flatMap((stem) =>
      ENDINGS.map((end) => stem + end),
    );
    return [target, ...names].find((file) => sources.has(file) || this.isSetting(file));
  }

  json(file: string): Value {
    return this.isSetting(file) ? fromJson(attempt(() => parse(textOf(file)))) : undefined;
  }

  syntax(file: string): ts.SourceFile | undefined {
    return remembered(this.scripts, file, () =>
      attempt(() => {
        const [text, earlier] = [textOf(file), this.earlier?.get(file)];
        if (earlier?.text === text) return earlier;
        const lease = this.api.createSourceFile(file, text);
        lease.dispose();
        return lease.sourceFile;
      }),
    );
  }
}

function textOf(file: string): string {
  return decodeText(readFileSync(file));
}
