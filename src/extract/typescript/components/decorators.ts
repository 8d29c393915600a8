import * as ts from 'typescript/ast';
import type { APIRequestGenerator } from 'typescript/sync';
import type { FileContext } from '../context.ts';
import { indexOf, isLiteralKey, nameText, referringName } from '../syntax.ts';
import { angularExpression, angularPathsIn } from './angular.ts';
import type { Path } from './paths.ts';

const ROLES = { call: 'call', write: 'write', name: 'read', index: 'read' } as const;

/** Records the members that an Angular class names in its decorator's `template` and `host`. */
export function recordInlineTemplates(context: FileContext): void {
  const { program, source, outline, graph, targets, text } = context;
  if (!source.text.includes('@angular/core')) return;
  const questions = context.statements.filter(ts.isClassDeclaration).map(function* (node): APIRequestGenerator<void> {
    const owner = outline.declared.get(indexOf(node));
    const paths = settingsOf(node).flatMap((setting) => pathsOf(setting, source.text));
    if (!owner || paths.length === 0) return;
    const members = yield* targets.propertiesOf(yield* program.checker.getTypeAtLocation.gen(node));
    for (const { steps, isMember } of paths) {
      const [{ start, end }, next] = steps as [Path['steps'][number], Path['steps'][number]?];
      const [member] = (!isMember && members.get(source.text.slice(start, end))) || [];
      for (const used of member ? targets.of(member, 'value').nodes : [])
        graph.use(owner.id, used, [
          ...text.lines.at(start),
          used.detail === 'accessor' ? 'call' : ROLES[next?.kind ?? 'name'],
        ]);
    }
  });
  context.settle(questions);
}

function settingsOf({ modifiers }: ts.ClassDeclaration): ts.PropertyAssignment[] {
  return [...(modifiers ?? [])].filter(ts.isDecorator).flatMap(({ expression: call }) => {
    const name = ts.isCallExpression(call) && referringName(call.expression);
    const settings = name && /^(Component|Directive)$/.test(nameText(name)) && call.arguments[0];
    return settings && ts.isObjectLiteralExpression(settings)
      ? settings.properties.filter(ts.isPropertyAssignment)
      : [];
  });
}

function pathsOf({ name, initializer: value }: ts.PropertyAssignment, text: string): Path[] {
  if (nameText(name) === 'template' && isLiteralKey(value))
    return angularPathsIn(text, value.getStart() + 1, value.end - 1);
  const bindings = nameText(name) === 'host' && ts.isObjectLiteralExpression(value) ? value.properties : [];
  return bindings.flatMap((each) =>
    ts.isPropertyAssignment(each) && /^[[(]/.test(nameText(each.name)) && isLiteralKey(each.initializer)
      ? angularExpression(text, each.initializer.getStart() + 1, each.initializer.end - 1)
      : [],
  );
}
