import { counted, listed } from '../../core/wording.ts';
import type { OverviewQuery, SymbolFragment, TallyFragment, UsedSymbolFragment } from './generated/operations.ts';

const MAX_USES_SHOWN = 4;

type Overview = Omit<OverviewQuery['answer'], 'meta'>;

export interface Section {
  name: string;
  title: string;
  /** The cells of each entry. */
  rows: string[][];
}

/** The lines that say what a folder is. */
export function overviewHead({ path, about, files, languages }: Overview): string[] {
  const written = languages.length === 1 ? languages[0]?.name : tallies(languages);
  return [
    `${path || 'The project'}: ${counted(files, 'source file')}${written ? `, ${written}` : ''}`,
    ...(about ? [about] : []),
  ];
}

/** An overview's lists, as the command line and MCP both word them. */
export function overviewSections(answer: Overview): Section[] {
  const { path, parts, moreParts, entryPoints, entryKinds, keyTypes, exports, needs, libraries, tests } = answer;
  const shown = new Set(keyTypes.map(({ symbol }) => symbol.id));
  const repeated = exports.flatMap(({ symbol }) => (shown.has(symbol.id) ? nameOf(symbol) : []));
  const usedRow = ({ symbol, files }: UsedSymbolFragment): string[] => [
    nameOf(symbol),
    placeOf(symbol),
    `in ${counted(files, 'file')}`,
  ];
  const inOneRow = (all: TallyFragment[]): string[][] => (all.length > 0 ? [[tallies(all)]] : []);
  const short = (name: string): string => (path === '' ? name : name.slice(path.length + 1));
  const sections = [
    {
      name: 'parts',
      title: `Parts${moreParts > 0 ? `, without ${counted(moreParts, 'smaller one')}` : ''}`,
      rows: parts.map((part) => [
        part.package ? `${part.path} (${part.package})` : part.path,
        counted(part.files, 'file'),
        [
          part.keySymbols.length > 0 && `has ${part.keySymbols.map(nameOf).join(', ')}`,
          part.uses.length > 0 &&
            `uses ${listed(
              part.uses.map(({ name }) => short(name)),
              MAX_USES_SHOWN,
            )}`,
        ]
          .filter(Boolean)
          .join('; '),
      ]),
    },
    {
      name: 'entryPoints',
      title: `Entry points (${entryKinds.map(({ name, count }) => counted(count, name)).join(', ')})`,
      rows: entryPoints.map(({ kind, label, count, symbol }) => [
        count > 1 ? counted(count, kind) : kind,
        count > 1 ? `under ${label}` : label === symbol.fqn ? '' : label,
        count > 1 || symbol.kind === 'File' ? (symbol.file ?? '') : placeOf(symbol),
      ]),
    },
    { name: 'keyTypes', title: 'Key types', rows: keyTypes.map(usedRow) },
    {
      name: 'exports',
      title: 'Offers',
      rows: [
        ...exports.filter(({ symbol }) => !shown.has(symbol.id)).map(usedRow),
        ...(repeated.length > 0 ? [[`and the types ${repeated.join(', ')}`]] : []),
      ],
    },
    { name: 'needs', title: 'Needs, from so many files', rows: inOneRow(needs) },
    { name: 'libraries', title: 'Libraries, in so many files', rows: inOneRow(libraries) },
    { name: 'tests', title: 'Test files', rows: tests.length > 0 ? inOneRow(tests) : [['none']] },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

function tallies(all: readonly TallyFragment[]): string {
  return all.map(({ name, count }) => `${name} ${count}`).join(', ');
}

function nameOf({ name, file }: SymbolFragment): string {
  return name === 'default' ? (file ?? name).replace(/^.*\//, '') : name;
}

function placeOf({ file, line }: SymbolFragment): string {
  return `${file}:${line}`;
}
