import * as ts from 'typescript/ast';
import { type NodeHandle, SymbolFlags, type Symbol as TsSymbol } from 'typescript/sync';
import { isDeclarationFile } from '../configs.ts';
import type { CheckedProgram } from '../program.ts';
import { nameText } from '../syntax.ts';
import type { Meaning } from '../targets.ts';
import { AUTO_IMPORTS_FILE } from './auto-imports.ts';

const K = ts.SyntaxKind;
/** The interfaces through which Vue's templates see what is imported for them. */
const FOR_TEMPLATES = /^_?(ComponentCustomProperties|GlobalComponents)$/;

/** The export that a global stands for, where a declaration file for auto-imports declares it. */
export function autoImportedBy(program: CheckedProgram, symbol: TsSymbol, meaning: Meaning): TsSymbol | undefined {
  const { checker } = program;
  const { flags, declarations } = symbol;
  // Ours has merged with a namesake, such as the browser's `open`, which the import would hide.
  const isMerged = flags & SymbolFlags.Alias && flags & (SymbolFlags.Value | SymbolFlags.Type) && meaning === 'value';
  if (isMerged && declarations.some(({ path }) => path.endsWith(AUTO_IMPORTS_FILE))) {
    const aliased = checker.getAliasedSymbol(symbol);
    if (aliased.flags & SymbolFlags.Value) return aliased;
  }
  const [first] = declarations;
  const type = first && meaning !== 'type' ? typeOfGlobal(program, first) : undefined;
  const whole = type && ts.isIndexedAccessTypeNode(type) ? type.objectType : type;
  if (!type || !whole || !ts.isImportTypeNode(whole) || !whole.isTypeOf || !ts.isLiteralTypeNode(whole.argument))
    return undefined;
  const key =
    whole === type ? whole.qualifier : ((type as ts.IndexedAccessTypeNode).indexType as ts.LiteralTypeNode).literal;
  const module = checker.getSymbolAtLocation(whole.argument.literal);
  return module && key ? checker.getMemberInModuleExports(module, nameText(key)) : undefined;
}

/** The annotation of a variable in `declare global` or of a template's property, in the project's own declaration files. */
function typeOfGlobal(program: CheckedProgram, handle: NodeHandle): ts.Node | undefined {
  const { kind, path } = handle;
  if ((kind !== K.VariableDeclaration && kind !== K.PropertySignature) || !isDeclarationFile(path)) return undefined;
  if (!program.host.sources.isInside(program.fileNames.get(path) ?? path)) return undefined;
  const { type, parent } = handle.resolve() as ts.VariableDeclaration | ts.PropertySignatureDeclaration;
  const holder = kind === K.PropertySignature ? parent : parent.parent.parent.parent;
  const { name } = (holder ?? {}) as { name?: ts.Node };
  if (!name || !(kind === K.PropertySignature ? FOR_TEMPLATES : /^global$/).test(nameText(name))) return undefined;
  const isWrapped = type && ts.isTypeReferenceNode(type) && /^(UnwrapRef|LazyComponent)$/.test(type.typeName.getText());
  return isWrapped ? type.typeArguments?.[0] : type;
}
