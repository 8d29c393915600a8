import type * as ts from 'typescript/ast';
import { SymbolFlags, type Symbol as TsSymbol } from 'typescript/sync';
import { append } from '../../core/collections.ts';
import type { CheckedProgram } from './program.ts';

/*
 * Pairs what a declaration file declares with what its script exports in the same place. The script may call that
 * something else, or have it from another file.
 */

const WHOLE = 'export=';

/** The names under which a module exports each declaration, by its fqn. */
export function exportNames(program: CheckedProgram, file: string): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const [name, symbol] of program.moduleOf(file)?.getExports() ?? []) {
    const handles = resolved(program, symbol).declarations;
    const fqns = handles.flatMap((handle) => program.outlineAt(handle)?.declared.get(handle.index)?.fqn ?? []);
    for (const fqn of new Set(fqns)) append(names, fqn, String(name));
  }
  return names;
}

/** What a script exports under a name, or the member of that to which `inner` leads. */
export function exportedAt(
  program: CheckedProgram,
  script: string,
  name: string,
  inner: string[],
): TsSymbol | undefined {
  const { checker } = program;
  const module = program.moduleOf(script);
  const own = (key: string): TsSymbol | undefined => module?.getExports().get(key as ts.__String);
  const whole = own(WHOLE);
  const propertyOf = (holder: TsSymbol | undefined, key: string): TsSymbol | undefined =>
    holder && checker.getPropertyOfType(checker.getTypeOfSymbol(resolved(program, holder)), key);
  const memberOf = (holder: TsSymbol | undefined, key: string): TsSymbol | undefined =>
    // What is added to `module.exports = create` belongs to the module, and not to the function.
    (holder && holder === whole ? own(key) : undefined) ??
    propertyOf(propertyOf(holder, 'prototype'), key) ??
    propertyOf(holder, key);
  const top = name === WHOLE ? (whole ?? module) : memberOf(whole ?? module, name);
  return inner.reduce(memberOf, top ?? (name === 'default' ? whole : undefined));
}

function resolved({ checker }: CheckedProgram, symbol: TsSymbol): TsSymbol {
  return symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}
