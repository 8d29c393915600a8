import { folderOf, joined, liesIn, nearest } from '../../../core/paths.ts';
import { asObject, leaves } from '../../typescript/manifest.ts';
import { blanked, bound, listed, pattern } from '../import-text.ts';
import { declared, inTables, letters, toml } from '../manifest-text.ts';
import {
  ALL,
  type Binding,
  DEFAULT_PACKAGING,
  DOTTED,
  firstPart,
  type Packaging,
  type Requirement,
} from '../packaging.ts';

const PYTHON_FROM = pattern(
  String.raw`(?:^|[;:])[ \t]*from[ \t]+(?<from>[\p{L}\p{N}_.]+)[ \t]+import[ \t]*(?<names>\((?:#.*$|[^)#])*\)|(?:\\\r?\n|[^\r\n;#])*)`,
);
const PYTHON_IMPORT = pattern(String.raw`(?:^|[;:])[ \t]*import[ \t]+(?<from>(?:\\\r?\n|[^\r\n;#])+)`);
/** A docstring's examples import nothing. */
const PYTHON_PROSE = /#.*|("""|''')[\s\S]*?\1|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const LOADED = pattern(
  String.raw`\b(?:(?:import_module|__import__|importorskip|modules\.get)\(|modules\[)\s*["'](?<from>\p{L}[\p{L}\p{N}_.]*)["'](?=\s*[,)\]])`,
);

export const pythonPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: /(^|\/)(pyproject\.toml|setup\.(py|cfg)|[\w-]*requirements[\w/-]*\.(txt|in))$/,
  requirementsIn(text, file) {
    if (!file.endsWith('.toml')) return specified(text.split(file.endsWith('.py') ? /["']/ : '\n'));
    const { project, tool, 'dependency-groups': groups } = toml(text);
    const { dependencies, 'optional-dependencies': optional } = asObject(project);
    const ofPoetry = inTables(asObject(asObject(tool).poetry), /dependencies$/);
    return [...specified(leaves([dependencies, optional, groups])), ...ofPoetry];
  },
  declarationIn(text, file) {
    if (file.endsWith('.toml')) {
      const { project, tool } = toml(text);
      return declared(asObject(project)) ?? declared(asObject(asObject(tool).poetry));
    }
    const [, call = ''] = /(?:\bsetup\(|^\[metadata\])([\s\S]*)/m.exec(text) ?? [];
    const quote = file.endsWith('.py') ? `["']` : '';
    const [name, version] = ['name', 'version'].map(
      (key) => new RegExp(String.raw`\b${key}\s*=\s*${quote}([\w.-]+)(?![\w.:-])`).exec(call)?.[1],
    );
    return declared({ name: name ?? (call && quote ? '' : undefined), version });
  },
  // Only an installed package says what it is imported as, but most go by their name, with or without such a word.
  provides: (library, imported) =>
    [library, library.replace(/^(py(thon)?|django)|[-_](py(thon)?|binary)$/gi, '')].some(
      (name) => letters(name) === letters(imported),
    ),
  // A name that `setup.py` computes is taken to be that of its package's folder.
  async wholeNameOf({ name, folder }, project) {
    if (name !== '') return name;
    const inside = (await project.files()).filter((file) => liesIn(file, folder));
    const names = inside.flatMap(
      (file) => /^(?:src\/|lib\/)?(\w+)\/__init__\.py$/.exec(folder ? file.slice(folder.length + 1) : file)?.[1] ?? [],
    );
    return names.sort()[0] ?? '';
  },
  normalName: letters,
  importNames: 'usual',
  hintOf(library) {
    const words = library.replace(/^(py(thon)?|django)(?=.)|[-_](py(thon)?|binary)$/gi, '').split(/[-_.]/);
    return words.reduce((longest, word) => (word.length > longest.length ? word : longest));
  },
  innerName: DOTTED,
  bindingsIn(source, own) {
    const text = blanked(source, PYTHON_PROSE);
    const from = [...text.matchAll(PYTHON_FROM)].flatMap((match) => {
      const [, dots = '', rest = ''] = /^(\.*)(.*)/.exec(match.groups?.from ?? '') ?? [];
      const module = [...(dots ? own.slice(0, -dots.length) : []), ...(rest ? rest.split('.') : [])];
      const names = listed(match.groups?.names?.replace(/[()\\]/g, '') ?? '', /\s+as\s+/);
      return bound(
        match,
        module,
        names.map(([name, path]) => [name, name === ALL ? [] : path]),
      );
    });
    const whole = [...text.matchAll(PYTHON_IMPORT)].flatMap((match) =>
      listed(match.groups?.from?.replaceAll('\\', '') ?? '', /\s+as\s+/).flatMap(([name, [written = '']]) => {
        const path = written.split('.');
        const binding = { ...(bound(match, path, [[name, []]])[0] as Binding), isPrivate: true };
        // `import a.b` gives the name `a`.
        return name === written ? { ...binding, name: path[0] as string, path: path.slice(0, 1) } : binding;
      }),
    );
    const loaded = [...source.matchAll(LOADED)]
      .filter(({ index }) => text[index] !== ' ')
      .flatMap((match) => bound(match, match.groups?.from?.split('.') ?? [], []));
    return [...from, ...whole, ...loaded.map((each) => ({ ...each, isPassed: true }))];
  },
  modulesOf(files, packages) {
    const [all, packageOf] = [new Set(files), nearest(packages)];
    return (file) => {
      let top = folderOf(file);
      while (top !== '' && all.has(joined(top, '__init__.py'))) top = folderOf(top);
      const { folder = '' } = packageOf(file) ?? {};
      // A package may have no `__init__.py`, and a folder without one may be no package.
      const roots = [joined(folder, 'src'), joined(folder, 'lib'), folder, ...(top === folderOf(file) ? [] : [top])];
      const isPlain = roots.includes(top);
      return [...new Set(isPlain ? [top, ...roots] : roots)]
        .filter((root) => root === '' || file.startsWith(`${root}/`))
        .map((root) =>
          file
            .slice(root ? root.length + 1 : 0)
            .replace(/\.pyi?$/, '')
            .split('/'),
        );
    };
  },
  folderModule: '__init__',
  moduleValues: { table: /^__(dict|getattr|getattribute)__$/, own: /\bglobals\(\)|\bmodules\[__name__\]/g },
  startOfFile: async (_, { module }) => module[0],
  startOf: firstPart,
};

/** The lines that have the form `name[extra] >= 1.0`. */
function specified(lines: readonly string[]): Requirement[] {
  return lines.flatMap((line) => {
    const [, name, version] =
      /^\s*([a-z][\w.-]*)(?:\[.*?\])?\s*((?:[<>]|[=~!]=)[^;#\\]*)?(?:[;#\\@].*)?\s*$/i.exec(line) ?? [];
    return name ? { name, version: version?.trim() } : [];
  });
}
