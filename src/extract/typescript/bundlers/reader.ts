import path from 'node:path';
import * as ts from 'typescript/ast';
import { groupBy, remembered } from '../../../core/collections.ts';
import { attempt } from '../../../core/errors.ts';
import { isCallable, isLiteralKey, nameText, unwrap } from '../syntax.ts';
import { BUILTINS, builtinMember, FILE_URL } from './builtins.ts';
import { type Change, changesIn, declaredIn, exportsOf, resultsIn, starsOf } from './declarations.ts';
import type { ConfigFiles } from './files.ts';
import { type Fields, Foreign, fieldsOf, itemsOf, lazy, MAX_LENGTH, merged, type Value } from './values.ts';

const K = ts.SyntaxKind;
/** These end a config that calls itself. */
const MAX_STEPS = 50_000;
const MAX_DEPTH = 200;

/** One call of a function, or one module. */
interface Frame {
  node: ts.Node;
  operands: Value[];
  variables: Map<ts.Node, () => Value>;
  outer?: Frame;
}

/** Works out the values in a config and in the scripts that it imports, from their syntax. It runs none of them. */
export class ConfigReader {
  private readonly modules = new Map<string, () => Value>();
  private readonly declarations = new Map<ts.Node, Map<string, ts.Node>>();
  private readonly changes = new Map<ts.Node, Map<string, [string, Change][]>>();
  private steps = 0;
  private depth = 0;

  constructor(
    private readonly files: ConfigFiles,
    /** The folder in which the tool is run. */
    private readonly cwd: string,
  ) {}

  /** What a file exports by default. */
  read(file: string): Value {
    return this.member(this.module(file), 'default');
  }

  private module(file: string): Value {
    const read = (): Value => {
      const source = this.files.isSetting(file) ? undefined : this.files.syntax(file);
      if (!source) return this.files.json(file);
      const frame: Frame = { node: source, operands: [], variables: new Map() };
      if (!source.externalModuleIndicator) {
        const assigned = this.member(this.changed(undefined, 'module', source, frame), 'exports');
        return merged([assigned, this.changed(new Map(), 'exports', source, frame)]);
      }
      const passedOn = starsOf(source).flatMap((specifier) => [...fieldsOf(this.load(specifier, source))]);
      const own = [...exportsOf(source)].map(([name, node]) => {
        const isNamed = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
        return [name, lazy(() => (isNamed ? this.lookUp(name, node, frame) : this.valueOf(node, frame)))] as const;
      });
      return new Map([...passedOn, ...own]);
    };
    return remembered(this.modules, file, () => lazy(read))();
  }

  private load(specifier: Value, from: ts.Node): Value {
    if (typeof specifier !== 'string') return undefined;
    if (!/^[./]/.test(specifier))
      return new Foreign(specifier.replace(/^node:/, '').replace(/^(pathe|path\/posix)$/, 'path'));
    const file = this.files.find(path.posix.resolve(folderOf(from), specifier));
    return file === undefined ? undefined : this.module(file);
  }

  private valueOf(node: ts.Node | undefined, frame: Frame): Value {
    if (!node || this.steps++ > MAX_STEPS || this.depth > MAX_DEPTH) return undefined;
    this.depth++;
    const value = this.byKind(unwrap(node), frame);
    this.depth--;
    return value;
  }

  private byKind(node: ts.Node, frame: Frame): Value {
    const of = (part: ts.Node | undefined): Value => this.valueOf(part, frame);
    if (isLiteralKey(node) || ts.isNumericLiteral(node)) return node.text;
    if (node.kind === K.TrueKeyword || node.kind === K.FalseKeyword) return node.kind === K.TrueKeyword;
    if (ts.isRegularExpressionLiteral(node)) return regExpOf(node.text);
    if (ts.isIdentifier(node)) return this.lookUp(node.text, node, frame);
    if (ts.isAwaitExpression(node)) return of(node.expression);
    if (ts.isTemplateExpression(node))
      return joined([
        node.head.text,
        ...node.templateSpans.flatMap((span) => [of(span.expression), span.literal.text]),
      ]);
    if (ts.isArrayLiteralExpression(node)) return this.listOf(node.elements, frame);
    if (ts.isObjectLiteralExpression(node))
      return new Map(node.properties.flatMap((part) => this.fieldsIn(part, frame)));
    if (ts.isPropertyAccessExpression(node)) return this.member(of(node.expression), node.name.text);
    if (ts.isElementAccessExpression(node)) return this.member(of(node.expression), of(node.argumentExpression));
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) return this.call(node, frame);
    if (ts.isConditionalExpression(node)) return merged([of(node.whenTrue), of(node.whenFalse)], true);
    if (ts.isBinaryExpression(node)) return operated(node.operatorToken.kind, of(node.left), of(node.right));
    if (ts.isMetaProperty(node)) return importMeta(node.getSourceFile().fileName);
    if (isCallable(node))
      return (operands) => this.result(node, { node, operands, variables: new Map(), outer: frame });
    return this.declared(node, frame);
  }

  /** The value that a declaration starts with. */
  private declared(node: ts.Node, frame: Frame): Value {
    const { name, propertyName = name } = node as { name?: ts.Node; propertyName?: ts.Node };
    const key = propertyName && nameText(propertyName);
    if (ts.isVariableDeclaration(node)) return this.valueOf(node.initializer, frame);
    if (ts.isParameterDeclaration(node)) {
      const at = (node.parent as ts.FunctionDeclaration).parameters.indexOf(node);
      if (node.dotDotDotToken) return frame.operands.slice(at);
      return at < frame.operands.length ? frame.operands[at] : this.valueOf(node.initializer, frame);
    }
    if (ts.isBindingElement(node)) {
      const taken = ts.isArrayBindingPattern(node.parent) ? String(node.parent.elements.indexOf(node)) : key;
      return this.member(this.valueOf(node.parent.parent, frame), taken);
    }
    const isWhole = ts.isNamespaceImport(node) || ts.isNamespaceExport(node);
    if (!isWhole && !ts.isImportClause(node) && !ts.isImportSpecifier(node) && !ts.isExportSpecifier(node))
      return undefined;
    let statement: ts.Node = node;
    while (!ts.isSourceFile(statement.parent)) statement = statement.parent;
    const { moduleSpecifier } = statement as ts.ExportDeclaration;
    if (!moduleSpecifier) return this.lookUp(key as string, node, frame);
    const module = this.load(nameText(moduleSpecifier), node);
    return isWhole ? module : this.member(module, ts.isImportClause(node) ? 'default' : key);
  }

  private lookUp(name: string, from: ts.Node, inner: Frame): Value {
    for (let scope = from, frame = inner; scope; scope = scope.parent) {
      const declaration = remembered(this.declarations, scope, () => declaredIn(scope)).get(name);
      if (declaration) {
        const read = (): Value => this.changed(this.valueOf(declaration, frame), name, scope, frame);
        return remembered(frame.variables, declaration, () => lazy(read))();
      }
      if (scope === frame.node && frame.outer) frame = frame.outer;
    }
    if (name === '__dirname') return folderOf(from);
    return name === '__filename' ? from.getSourceFile().fileName : new Foreign(name);
  }

  /** A variable's value with all that its scope later puts in it. One that is given another text could be either. */
  private changed(first: Value, name: string, scope: ts.Node, frame: Frame): Value {
    const all = remembered(this.changes, scope, () => groupBy(changesIn(scope), ([variable]) => variable));
    const patch = ({ keys: [key, ...keys], ...change }: Change): Value => {
      if (!key) return change.isPushed ? this.listOf(change.values, frame) : this.valueOf(change.values[0], frame);
      const isDotted = ts.isPropertyAccessExpression(key.parent) && key.parent.name === key;
      const text = isDotted ? nameText(key) : this.valueOf(key, frame);
      return new Map(typeof text === 'string' ? [[text, lazy(() => patch({ ...change, keys }))]] : []);
    };
    const changes = all.get(name) ?? [];
    const patches = changes.map(([, change]) => patch(change));
    const isReplaced = changes.some(([, { keys }]) => keys.length === 0);
    return patches.length === 0 ? first : merged(first === undefined ? patches : [first, ...patches], isReplaced);
  }

  /** A function that returns nothing is there to change its first parameter. */
  private result({ body, parameters }: ts.FunctionLikeBase & { body?: ts.Node }, frame: Frame): Value {
    const results = body ? resultsIn(body) : [];
    const [first] = parameters;
    if (results.length === 0) return first && ts.isIdentifier(first.name) ? this.valueOf(first.name, frame) : undefined;
    return merged(
      results.map((result) => this.valueOf(result, frame)),
      true,
    );
  }

  private call(node: ts.CallExpression | ts.NewExpression, frame: Frame): Value {
    const callee = this.valueOf(node.expression, frame);
    const operands = this.listOf(node.arguments ?? [], frame);
    const [first] = operands;
    const name = node.expression.kind === K.ImportKeyword ? 'require' : callee instanceof Foreign ? callee.name : '';
    // `createRequire` gives a `require` too.
    if (name === 'require' || (name === 'module.createRequire' && (callee as Foreign).operands))
      return this.load(first, node);
    if (name === 'require.resolve')
      return typeof first === 'string' && first.startsWith('.') ? path.posix.resolve(folderOf(node), first) : first;
    if (typeof callee === 'function') return callee(operands);
    const builtin = BUILTINS.get(name);
    const earlier = (callee instanceof Foreign && callee.operands) || [];
    return builtin ? builtin(operands, this.cwd) : new Foreign(name, [...earlier, ...operands]);
  }

  private member(holder: Value, key: Value): Value {
    if (typeof key !== 'string') return undefined;
    // What CommonJS and JSON export is their default export too.
    if (key === 'default' && !(holder instanceof Map && holder.has(key))) return holder;
    if (typeof holder === 'string' || Array.isArray(holder)) return builtinMember(holder, key);
    if (holder instanceof Foreign && (!holder.operands || holder.name === 'module.createRequire')) {
      const name = holder.operands ? 'require' : holder.name;
      return key === 'posix' ? holder : new Foreign(`${name}.${key}`);
    }
    return fieldsOf(holder).get(key)?.();
  }

  private listOf(items: readonly ts.Node[], frame: Frame): Value[] {
    const valuesOf = (item: ts.Node): Value[] => {
      if (!ts.isSpreadElement(item)) return [this.valueOf(item, frame)];
      // A list that cannot be read leaves a hole, so that no path is made without it.
      return itemsOf(this.valueOf(item.expression, frame) ?? [undefined]);
    };
    return items.flatMap(valuesOf).slice(0, MAX_LENGTH);
  }

  private fieldsIn(part: ts.ObjectLiteralElementLike, frame: Frame): [string, () => Value][] {
    if (ts.isSpreadAssignment(part)) return [...fieldsOf(this.valueOf(part.expression, frame))];
    const key = ts.isComputedPropertyName(part.name) ? this.valueOf(part.name.expression, frame) : nameText(part.name);
    const value = ts.isPropertyAssignment(part) ? part.initializer : isCallable(part) ? part : part.name;
    return typeof key === 'string' ? [[key, lazy(() => this.valueOf(value, frame))]] : [];
  }
}

/** A regular expression as it is written, without the flags that would make it keep a position. */
export function regExpOf(literal: string): RegExp | undefined {
  const end = literal.lastIndexOf('/');
  return attempt(() => new RegExp(literal.slice(1, end), literal.slice(end + 1).replace(/[gy]/g, '')));
}

function operated(operator: ts.SyntaxKind, left: Value, right: Value): Value {
  if (operator === K.PlusToken) return joined([left, right]);
  // As in `isProduction && plugin()`.
  if (operator === K.AmpersandAmpersandToken) return right;
  if (operator !== K.BarBarToken && operator !== K.QuestionQuestionToken) return undefined;
  return typeof left === 'string' && left !== '' ? left : merged([left, right], true);
}

function joined(parts: Value[]): Value {
  const text = parts.every((part) => typeof part === 'string') ? parts.join('') : undefined;
  return text !== undefined && text.length < MAX_LENGTH ? text : undefined;
}

function importMeta(file: string): Fields {
  const values = { url: FILE_URL + file, dirname: path.posix.dirname(file), filename: file };
  return new Map(Object.entries(values).map(([key, value]) => [key, () => value]));
}

function folderOf(node: ts.Node): string {
  return path.posix.dirname(node.getSourceFile().fileName);
}
