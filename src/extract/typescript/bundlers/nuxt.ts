import path from 'node:path';
import {
  type AutoImports,
  type ComponentFolder,
  prefixAlias,
  prefixAliases,
  relativeTo,
  type Tool,
  type ToolConfig,
} from './tool.ts';
import { listedBy, scannedBy } from './unplugin.ts';
import { field, itemsOf, textAt, textsOf, type Value } from './values.ts';
import { viteAliases } from './vite.ts';

const { posix } = path;
const CONFIG = /\/nuxt\.config\.[cm]?[jt]s$/;
/** What Nuxt 3 keeps in `app/`, which is then not the folder of the sources. */
const OLD_APP_FILE = /\/app\/router\.options\.\w+$/;

/** An application, or one of the layers that it is made of. */
interface Layer {
  value: Value;
  root: string;
  source: string;
  server: string;
  shared: string;
}

export const nuxt: Tool = {
  config: CONFIG,
  aliases(config) {
    const { value, folder } = config;
    const { root, source, server, shared } = layerAt(folder, value, config);
    const given = { '~': source, '@': source, '~~': root, '@@': root, '#shared': shared, '#server': server };
    const layers = layersOf(config).slice(1);
    return [
      ...prefixAliases(field(value, 'alias'), relativeTo(folder)),
      ...viteAliases(field(value, 'vite'), config),
      ...Object.entries(given).map(([name, to]) => prefixAlias(name, [to])),
      ...layers.map((layer) =>
        prefixAlias(`#layers/${textAt(layer.value, '$meta.name') ?? posix.basename(layer.root)}`, [layer.source]),
      ),
    ];
  },
  autoImports(config) {
    const { folder, files } = config;
    const isOwnLayer = /\/layers\/[^/]+$/.test(folder) && files.find(posix.join(folder, '../../nuxt.config'));
    if (isOwnLayer) return [];
    const layers = layersOf(config);
    const inside = layers.filter(({ root }) => `${root}/`.startsWith(`${folder}/`));
    // The last of two exports with one name wins, and the application's own must.
    const ordered = layers.toReversed();
    const shared = ordered.flatMap((layer) => foldersIn(layer.shared, 'utils', 'types'));
    const app: AutoImports = {
      folders: inside.map(({ root }) => root),
      scanned: [...shared, ...ordered.flatMap(scannedForApp)],
      listed: ordered.flatMap(({ value }) => listedBy(field(value, 'imports.imports'))),
      components: layers.flatMap(componentFoldersOf),
    };
    const server: AutoImports = {
      folders: inside.map((layer) => layer.server),
      scanned: [...shared, ...ordered.flatMap(scannedForServer)],
      listed: ordered.flatMap(({ value }) => listedBy(field(value, 'nitro.imports.imports'))),
    };
    return [app, server, { folders: inside.map((layer) => layer.shared), scanned: shared, listed: [] }];
  },
};

function componentFoldersOf(layer: Layer): ComponentFolder[] {
  const options = field(layer.value, 'components');
  const given = options instanceof Map ? field(options, 'dirs') : options;
  const entries =
    given === undefined || given === true ? ['components/global', 'components/islands', 'components'] : itemsOf(given);
  return entries.flatMap((entry) =>
    textsOf(field(entry, 'path') ?? entry).map((folder) => ({
      folder: placeIn(layer, folder),
      prefix: textAt(entry, 'prefix'),
      hasPathInName: field(entry, 'pathPrefix') !== false,
      hasLazyTwins: true,
    })),
  );
}

function placeIn({ root, source }: Layer, written: string): string {
  return posix.resolve(/^(~~|@@)\//.test(written) ? root : source, written.replace(/^[~@]+\//, ''));
}

function scannedForApp(layer: Layer): string[] {
  const { value, source } = layer;
  if (field(value, 'imports.scan') === false) return [];
  const dirs = textsOf(field(value, 'imports.dirs')).map((dir) => placeIn(layer, dir));
  const hasPinia = textsOf(itemsOf(field(value, 'modules')).flatMap(itemsOf)).includes('@pinia/nuxt');
  const stores = textsOf(field(value, 'pinia.storesDirs') ?? (hasPinia ? 'stores' : undefined));
  return [...foldersIn(source, 'composables', 'utils', 'types', ...stores), ...dirs];
}

function scannedForServer({ value, server }: Layer): string[] {
  return [
    ...foldersIn(server, 'utils/**', 'types'),
    ...scannedBy(field(value, 'nitro.imports'), posix.dirname(server)),
  ];
}

/** The application, then the layers of the repository that it extends. */
function layersOf(config: ToolConfig): Layer[] {
  const { folder, files } = config;
  const layers = new Map([[folder, layerAt(folder, config.value, config)]]);
  const own = files
    .scriptsIn(`${folder}/layers`)
    .filter((file) => CONFIG.test(file) && posix.join(file, '../..') === `${folder}/layers`);
  for (const { root, value } of layers.values()) {
    const named = textsOf(itemsOf(field(value, 'extends')).flatMap(itemsOf));
    const found = named.flatMap((name) => files.find(posix.resolve(root, name, 'nuxt.config')) ?? []);
    for (const file of [...own, ...found]) {
      const home = posix.dirname(file);
      if (!layers.has(home)) layers.set(home, layerAt(home, config.read(file), config));
    }
  }
  return [...layers.values()];
}

function layerAt(root: string, value: Value, { files }: ToolConfig): Layer {
  const hasApp = files.scriptsIn(`${root}/app`).some((file) => !OLD_APP_FILE.test(file));
  const source = posix.resolve(root, textAt(value, 'srcDir') ?? (hasApp ? 'app' : '.'));
  // Nuxt 3 has the server among the sources.
  const server = textAt(value, 'serverDir') ?? (files.hasFolder(`${source}/server`) ? `${source}/server` : 'server');
  const shared = textAt(value, 'dir.shared') ?? 'shared';
  return { value, root, source, server: posix.resolve(root, server), shared: posix.resolve(root, shared) };
}

function foldersIn(folder: string, ...names: string[]): string[] {
  return names.map((name) => posix.resolve(folder, name));
}
