import * as ts from 'typescript/ast';
import { fileIdentity } from '../../core/graph/ids.ts';
import type { GraphNode, Role } from '../../core/graph/model.ts';
import type { FileContext } from './context.ts';
import { isAsset, isInJavaScript, nameText, workerIn } from './syntax.ts';
import { type Declared, redirectedScript, withoutFiles } from './targets.ts';

const K = ts.SyntaxKind;

export type ImportStatement = ts.ImportDeclaration | ts.ExportDeclaration | ts.ImportEqualsDeclaration;

/**
 * Records an import or export statement, once the rest of the file has shown which names run.
 * An import that the compiler would erase counts as type-only, whether or not it says `type`.
 */
export function recordImport(context: FileContext, owner: GraphNode, statement: ImportStatement): void {
  const { names, source } = context;
  const { valueNames } = context.effects;
  const options = context.program.program.getCompilerOptions();
  const { bindings, specifier, isTypeOnly } = partsOf(statement);
  const erased = isTypeOnly || source.isDeclarationFile || (statement.flags & ts.NodeFlags.Reparsed) !== 0;
  // Decorator metadata turns a constructor's parameter types into values.
  const keepsClasses = options.emitDecoratorMetadata === true && context.hasDecorators;
  let runs = bindings.length === 0 || options.verbatimModuleSyntax === true || isInJavaScript(statement);
  for (const binding of bindings) {
    const target = names.targetOf(binding.name, 'any');
    const isUsed = ts.isExportDeclaration(statement)
      ? target.nodes.some(isValue) || target.nodes.length === 0
      : valueNames.has(nameText(binding.name)) || (keepsClasses && target.nodes.some(({ kind }) => kind === 'Class'));
    const isValueImport = isUsed && !erased && !binding.isTypeOnly;
    runs ||= isValueImport;
    if (isValueImport && !specifier) valueNames.add(nameText(binding.propertyName ?? binding.name));
    // A whole module is recorded once, at its specifier.
    if (binding.isWhole) continue;
    const symbols = withoutFiles(target);
    context.use(owner, symbols, binding.propertyName ?? binding.name, isValueImport ? 'import' : 'import_type');
  }
  if (specifier) recordModule(context, owner, specifier, runs && !erased ? 'import' : 'import_type');
}

/** Records the use of the file that a specifier names, or the gap that there is none. */
export function recordModule(context: FileContext, owner: GraphNode, specifier: ts.Node, role: Role): void {
  const { program, graph, source } = context;
  const worker = workerIn(nameText(specifier));
  const text = worker ?? nameText(specifier);
  context.effects.specifiers.add(text);
  const symbol = worker ? undefined : context.names.symbolAt(specifier);
  const handle = symbol?.declarations.find(({ kind }) => kind === K.SourceFile);
  // A script that exports nothing has no symbol, and neither has a `require` that the compiler does not follow.
  // An ambient module, such as one of Node's, hides the script that a bundler takes for it.
  const found = symbol ? !handle && redirectedScript(program, text, source) : program.resolveModule(text, source);
  const { sources } = program.host;
  const file = handle ? program.fileAt(handle) : found && sources.has(found) && fileIdentity(sources.relative(found));
  if (file) graph.use(owner.id, file, context.siteOf(specifier, role));
  // What is loaded is the script behind a declaration file.
  const script = file && role !== 'import_type' ? sources.scriptBehind(file.fqn) : undefined;
  if (script) graph.use(owner.id, fileIdentity(script), context.siteOf(specifier, role));
  if (symbol || isAsset(text) || text === '') return;
  const library = program.libraryOf(text, source);
  if (library !== undefined) context.effects.untyped.add(library);
  else if (!found) {
    // The gap is the File's, wherever the import stands.
    context.effects.owners.add(context.outline.file.id);
    if (context.unfound.has(text)) return;
    context.unfound.add(text);
    graph.gaps.push({
      code: 'unresolved_import',
      file: graph.path,
      message: `${graph.path} imports '${text.slice(0, 200)}', which was not found.`,
    });
  }
}

interface Binding {
  name: ts.Node;
  propertyName?: ts.Node;
  isTypeOnly?: boolean;
  isWhole?: boolean;
}

function partsOf(statement: ImportStatement): { bindings: Binding[]; specifier?: ts.Node; isTypeOnly: boolean } {
  if (ts.isImportEqualsDeclaration(statement)) {
    const { name, moduleReference: reference, isTypeOnly } = statement;
    return {
      bindings: [{ name }],
      specifier: ts.isExternalModuleReference(reference) ? reference.expression : undefined,
      isTypeOnly,
    };
  }
  const clause = ts.isExportDeclaration(statement) ? undefined : statement.importClause;
  const list = ts.isExportDeclaration(statement) ? statement.exportClause : clause?.namedBindings;
  const bindings: Binding[] = clause?.name ? [{ name: clause.name }] : [];
  if (list && (ts.isNamespaceImport(list) || ts.isNamespaceExport(list)))
    bindings.push({ name: list.name, isWhole: true });
  else if (list) for (const element of list.elements) bindings.push(element);
  const isTypeOnly = ts.isExportDeclaration(statement) ? statement.isTypeOnly : clause?.phaseModifier === K.TypeKeyword;
  return { bindings, specifier: statement.moduleSpecifier, isTypeOnly };
}

function isValue({ kind }: Declared): boolean {
  return kind !== 'Interface';
}
