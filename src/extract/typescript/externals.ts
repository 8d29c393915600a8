import * as ts from 'typescript/ast';
import { boundedName, externalId } from '../../core/graph/ids.ts';
import type { Identity, NodeKind } from '../../core/graph/model.ts';
import { shapeOf } from './shapes.ts';
import { type Sources, stemOf } from './sources.ts';
import { packageName } from './workspace.ts';

/** Declares the helpers of a component's scaffolding. */
const CONVERTER = /\/node_modules\/(svelte2tsx\/svelte-|@vue\/language-core\/types\/)/;

/** A declaration that is not indexed: in a library, or in a file that git ignores. */
export function externalOf(declaration: ts.Node, sources: Sources): Identity | undefined {
  const source = declaration.getSourceFile();
  const shape = shapeOf(declaration);
  if (!shape || source.fileName.endsWith('.json') || CONVERTER.test(source.fileName)) return undefined;
  let { module, library } = originOf(source, sources);
  const names = [shape.name];
  for (let node = declaration.parent; node !== source; node = node.parent) {
    const name = shapeOf(node)?.name;
    if (ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name)) module = node.name.text.replace(/^node:/, '');
    else if (ts.isModuleDeclaration(node) && name === 'global') module = library;
    else if (name !== undefined) names.unshift(name);
  }
  if (library === '@types/node') [module, library] = [module.startsWith(library) ? 'node' : `node:${module}`, 'node'];
  return external(shape.kind, library, module, names);
}

/** An import from a package that is declared but has no types here. Its name is all that is known. */
export function untypedExternal(library: string, specifier: string, names: string[]): Identity {
  const module = library === 'node' ? `node:${specifier.replace(/^node:/, '')}` : specifier;
  return external('Const', library, module, names);
}

function external(kind: NodeKind, library: string, module: string, names: string[]): Identity {
  const bounded = names.map(boundedName);
  const fqn = `${boundedName(module)}:${bounded.join('.')}`;
  return { id: externalId(kind, fqn), kind, name: bounded.at(-1) as string, fqn, file: null, package: library };
}

/** No version and no absolute path, so that ids outlast an upgrade and a move. */
function originOf(source: ts.SourceFile, sources: Sources): { library: string; module: string } {
  const file = source.fileName;
  if (sources.isStandardLibrary(file)) return { library: 'lib', module: 'lib' };
  const stem = stemOf(file);
  const installed = stem.lastIndexOf('/node_modules/');
  if (installed < 0) {
    return { library: '(not indexed)', module: sources.isInside(file) ? sources.relative(stem) : '(outside)' };
  }
  const inPackage = stem.slice(installed + '/node_modules/'.length);
  const library = packageName(inPackage);
  return { library, module: source.externalModuleIndicator ? inPackage.replace(/\/index$/, '') : library };
}
