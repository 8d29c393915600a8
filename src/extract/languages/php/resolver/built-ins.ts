import { remembered } from '../../../../core/collections.ts';
import type { Tree } from '../../tree.ts';
import { keyOf, type NameKind, Namespace } from '../namespaces.ts';
import type { ClassKind } from '../nodes.ts';
import { BUILT_INS } from './built-in-data.ts';
import { GENERICS } from './built-in-generics.ts';
import { declarationsIn } from './declarations.ts';
import { type ClassInfo, emptyClass, isClass, type Member, methodKey, symbolOf } from './model.ts';
import { type TypeScope, typeIn } from './type-reader.ts';

const LIBRARY = 'php';
const GLOBAL: TypeScope = { namespace: new Namespace('', 0), named: new Map() };
const ENTRY = /^(:?)([^(:]+)(?:\((.*)\))?(?::(.*))?$/;

/** PHP's own classes, functions and constants. `scripts/php-built-ins.php` describes the lines that they are read from. */
export class BuiltIns {
  private readonly lines = new Map<string, string[]>();
  private readonly read = new Map<string, ClassInfo | Member | undefined>();
  private readonly generics = new Map<string, (ClassInfo | Member)[]>();

  constructor(parse: (text: string) => Tree) {
    for (const line of BUILT_INS.trim().split('\n')) {
      const words = line.split(' ');
      const [kind, name = ''] = words;
      if (kind === 'function' || kind === 'const')
        for (const entry of words.slice(1))
          this.lines.set(keyOf(kind, entry.split(/[(:]/, 1)[0] as string), [kind, entry]);
      else this.lines.set(keyOf('class', name), words);
    }
    for (const each of declarationsIn(parse(GENERICS), '', LIBRARY).places.values()) {
      // A function there has a mark before its name, which may be a keyword.
      const key = isClass(each) ? keyOf('class', each.name) : keyOf('function', each.name.slice(1));
      if (isClass(each) || !each.symbol.includes('#')) remembered(this.generics, key, () => []).push(each);
    }
  }

  named(kind: NameKind, fqn: string): ClassInfo | Member | undefined {
    const key = keyOf(kind, fqn);
    const words = this.lines.get(key);
    return (
      words &&
      remembered(this.read, key, () => {
        const generics = this.generics.get(key) ?? [];
        if (kind === 'class') return (generics as ClassInfo[]).reduce(withGenerics, classIn(words));
        const member = memberIn(words[1] as string, (descriptor) => symbolOf(LIBRARY, descriptor));
        return { ...member, ...typesOf(generics[0] as Member | undefined) };
      })
    );
  }
}

function classIn([kind, name = '', ...entries]: string[]): ClassInfo {
  const info = emptyClass(kind as ClassKind, name, LIBRARY);
  for (const entry of entries) {
    if (entry === '!') info.isFinal = true;
    else if (/^[<+]/.test(entry)) {
      const link = entry.startsWith('<') ? 'extends' : 'implements';
      info.parents.push({ link, type: { is: 'object', name: entry.slice(1), args: [] } });
    } else {
      const member = memberIn(entry, (descriptor) => info.symbol + descriptor);
      const isAbstract = kind === 'Interface';
      info.members.set(entry.includes('(') ? methodKey(member.name) : member.name, { ...member, isAbstract });
    }
  }
  return info;
}

function memberIn(entry: string, symbolFor: (descriptor: string) => string): Member {
  const [, isStatic, name = '', parameters, type] = ENTRY.exec(entry) ?? [];
  return {
    name,
    symbol: symbolFor(parameters === undefined ? `${name}.` : `${name}().`),
    native: type ? typeIn(type, GLOBAL) : undefined,
    isStatic: isStatic === ':',
    parameters: [...(parameters ?? '')].map((mark) => ({ name: '', isReference: mark !== '_', isRest: mark === '*' })),
  };
}

function withGenerics(info: ClassInfo, { templates, parents, members }: ClassInfo): ClassInfo {
  const others = info.parents.filter(({ type }) => !parents.some((each) => each.type.name === type.name));
  const merged = new Map(info.members);
  for (const [key, member] of members) merged.set(key, { ...(merged.get(key) ?? member), ...typesOf(member) });
  return { ...info, templates: [...info.templates, ...templates], parents: [...parents, ...others], members: merged };
}

function typesOf(generic: Member | undefined): Partial<Member> {
  return generic ? { doc: generic.doc, parameters: generic.parameters } : {};
}
