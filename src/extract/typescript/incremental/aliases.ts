import * as ts from 'typescript/ast';
import { hasModifier, nameText } from '../syntax.ts';
import { EXPORTS, member, moduleName, type Name } from './names.ts';
import { declaredBy } from './statements.ts';

const K = ts.SyntaxKind;

/** An import or export, which gives something another name. */
export interface Alias {
  from: Name;
  to: Name;
  isTypeOnly?: boolean;
}

export function aliasesOf(statement: ts.Statement): Alias[] {
  if (ts.isImportDeclaration(statement) || statement.kind === K.JSImportDeclaration)
    return importsIn(statement as ts.ImportDeclaration);
  if (ts.isExportDeclaration(statement)) return exportsIn(statement);
  // A declaration file may export what it does not mark, and so does JavaScript with the types in its comments.
  const isUnmarked =
    statement.kind === K.JSTypeAliasDeclaration || (statement.parent as ts.SourceFile).isDeclarationFile;
  if (!hasModifier(statement, ts.ModifierFlags.Export) && !isUnmarked) return [];
  const isDefault = hasModifier(statement, ts.ModifierFlags.Default);
  return declaredBy(statement).map((name) => ({ from: name, to: member(EXPORTS, isDefault ? 'default' : name) }));
}

function importsIn({ importClause: clause, moduleSpecifier }: ts.ImportDeclaration): Alias[] {
  const module = moduleName(nameText(moduleSpecifier));
  const isTypeOnly = clause?.phaseModifier === K.TypeKeyword;
  const list = clause?.namedBindings;
  const aliases: Alias[] = clause?.name ? [{ from: member(module, 'default'), to: clause.name.text, isTypeOnly }] : [];
  if (list && ts.isNamespaceImport(list)) aliases.push({ from: module, to: list.name.text, isTypeOnly });
  else
    for (const each of list?.elements ?? []) {
      const from = member(module, nameText(each.propertyName ?? each.name));
      aliases.push({ from, to: each.name.text, isTypeOnly: isTypeOnly || each.isTypeOnly });
    }
  return aliases;
}

function exportsIn({ exportClause: list, moduleSpecifier, isTypeOnly }: ts.ExportDeclaration): Alias[] {
  const module = moduleSpecifier && moduleName(nameText(moduleSpecifier));
  if (!list || ts.isNamespaceExport(list))
    return module ? [{ from: module, to: list ? member(EXPORTS, nameText(list.name)) : EXPORTS, isTypeOnly }] : [];
  return list.elements.map((each) => {
    const own = nameText(each.propertyName ?? each.name);
    const to = member(EXPORTS, nameText(each.name));
    return { from: module ? member(module, own) : own, to, isTypeOnly: isTypeOnly || each.isTypeOnly };
  });
}
