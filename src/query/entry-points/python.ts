import { parse } from 'smol-toml';
import { attempt } from '../../core/errors.ts';
import { joined } from '../../core/paths.ts';
import { asObject, leaves } from '../../extract/typescript/manifest.ts';
import { type Ecosystem, type Package, type Texts, within } from './ecosystem.ts';

const MAIN_BLOCK =
  /^if\s+\(?\s*(?:__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__).*(?:\r?\n(?:[ \t#].*)?)*/m;
const ALL = /^\s*__all__\b[^=([\n]*(?:=\s*)?(\[[^\]]*\].*|\([^)]*\).*|.*)/gm;
const SCRIPT = /([\w.-]+)["']?\s*=\s*([\w.]+:[\w.]+)/g;
const IS_PRIVATE = /Private :: |^\s*package(-mode)?\s*=\s*false/m;
const NOT_SHIPPED = /^(docs?|examples?|scripts|tools|benchmarks?|setup|conftest)$/;

export const python: Ecosystem = {
  packageOf: (file, texts) =>
    texts.nearest(file, ['pyproject.toml', 'setup.cfg', 'setup.py'], (text, folder, manifest) => {
      const { name, scripts } = manifest === 'pyproject.toml' ? projectIn(text) : setupIn(text);
      return name === undefined ? undefined : packageAt(folder, name, scripts, text, texts);
    }),
  passing: {
    barrel: /(^|\/)__init__\.pyi?$/,
    // Whether the module offers what it imports is for `importsOf` to say.
    ofName: (before, after) =>
      /\bfrom\s+\S+\s+import\s*(\([^()]*|[^()\n]*)$/.test(before) && !/^\w+\s+as\s+_/.test(after) ? 'named' : undefined,
    ofModule: (_, after) => (/^[\w.]*\s+import\s+\*/.test(after) ? 'names' : undefined),
    isAmongNames: (name, text) => isInAll(name, text) ?? true,
  },
  main({ kind, file, name }, text, calls) {
    const block = MAIN_BLOCK.exec(text);
    const first = block ? text.slice(0, block.index).split('\n').length : 0;
    const isInBlock = (line: number): boolean =>
      block !== null && line >= first && line < first + block[0].split('\n').length;
    const isProgram = /(^|\/)__main__\.py$/.test(file as string);
    const isRun =
      kind === 'File' ? isProgram || block !== null : calls.some((line) => (isProgram && !block) || isInBlock(line));
    return isRun ? { kind: 'main', label: kind === 'File' ? (file as string) : name } : undefined;
  },
};

interface Project {
  name?: string;
  /** Each command with its `module:name`. */
  scripts: [command: string, target: string][];
}

function projectIn(text: string): Project {
  const { project, tool } = asObject(attempt(() => parse(text)));
  const tables = [project, asObject(tool).poetry].map(asObject);
  const scripts = tables.flatMap((table) => [
    table.scripts,
    table['gui-scripts'],
    asObject(table['entry-points']).console_scripts,
  ]);
  return {
    name: leaves(tables.map(({ name }) => name))[0],
    scripts: scripts
      .flatMap((table) => Object.entries(asObject(table)))
      .map(([command, target]) => [command, leaves(target)[0]?.replace(/\s|\[.*/g, '') ?? '']),
  };
}

function setupIn(text: string): Project {
  const lists = text.match(/\b(console|gui)_scripts\b(["']?\s*[:=]\s*\[[^\]]*|.*(\r?\n[ \t]+.*=.*:.*)*)/g) ?? [];
  return {
    name: /(?:\bsetup\(|^\[metadata\])[\s\S]*?\bname\s*=\s*["']?([\w.-]+)/m.exec(text)?.[1],
    scripts: [...lists.join('\n').matchAll(SCRIPT)].map(([, command = '', target = '']) => [command, target]),
  };
}

function packageAt(
  folder: string,
  project: string,
  scripts: Project['scripts'],
  manifest: string,
  texts: Texts,
): Package {
  const partsOf = (file: string): string[] =>
    within(folder, file)
      .replace(/^(src|lib)\/|(\/__init__)?\.pyi?$/g, '')
      .split('/');
  return {
    folder,
    async importsOf(file, name) {
      const parts = partsOf(file);
      const [top = ''] = parts;
      if (IS_PRIVATE.test(manifest) || NOT_SHIPPED.test(top) || parts.some((part) => part.startsWith('_'))) return [];
      const [text = '', topPackage] = await Promise.all([texts.of(file), texts.of(joined(folder, top, '__init__.py'))]);
      const isShipped =
        topPackage !== undefined ||
        !within(folder, file).startsWith(top) ||
        top === project.replaceAll('-', '_').toLowerCase();
      // An application has a manifest too, so a module's other names count only where that is written for an index of packages.
      const isOpen =
        /__init__\.pyi?$/.test(file) ||
        (/\bclassifiers\b/.test(manifest) && (name === undefined || defines(text, name)));
      const isOffered = name === undefined ? isOpen || /^__all__\b/m.test(text) : (isInAll(name, text) ?? isOpen);
      return isShipped && isOffered ? [parts.join('.')] : [];
    },
    commandsOf({ file, kind }, name, modules) {
      const targets = [file as string, ...modules].map((module) => `${partsOf(module).join('.')}:${name}`);
      return scripts.flatMap(([command, target]) => (kind !== 'File' && targets.includes(target) ? command : []));
    },
  };
}

function defines(text: string, name: string): boolean {
  return new RegExp(String.raw`^\s*((async\s+)?def\s+|class\s+|type\s+)?${name}\s*[(:=[]`, 'm').test(text);
}

/** Undefined if the module has no `__all__`, or one that is not all written out. */
function isInAll(name: string, text: string): boolean | undefined {
  const lists = [...text.matchAll(ALL)].map(([, names]) => names as string);
  if (lists.some((names) => names.split(/["']/).includes(name))) return true;
  return lists.length > 0 && lists.every((names) => /^[[(][^*]*[\])]\s*(#.*)?$/.test(names) && !/\bfor\b/.test(names))
    ? false
    : undefined;
}
