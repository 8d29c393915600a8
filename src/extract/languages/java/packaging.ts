import { joined } from '../../../core/paths.ts';
import { bound, pattern } from '../import-text.ts';
import { declared } from '../manifest-text.ts';
import { ALL, DEFAULT_PACKAGING, DOTTED, type Packaging } from '../packaging.ts';

const JAVA_IMPORT = pattern(String.raw`(?:^|;)[ \t]*import\s+(?:static\s+)?(?<from>[\p{L}\p{N}_$.]+\*?)(?=\s*;)`);

export const javaPackaging: Packaging = {
  ...DEFAULT_PACKAGING,
  manifest: /(^|\/)(pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml)$/,
  requirementsIn: (text) =>
    [
      ...text.matchAll(
        /<dependency>\s*<groupId>([\w.-]+)<\/groupId>\s*<artifactId>([\w.-]+)<\/artifactId>(?:\s*<version>([^<]+))?/g,
      ),
      ...text.matchAll(/["']([\w.-]+):([\w.-]+)(?::([^"'\s]+))?["']/g),
    ].map(([, group, artifact, version]) => ({ name: `${group}:${artifact}`, version: expanded(version, text) })),
  declarationIn(text, file) {
    if (!file.endsWith('.xml')) {
      const [group, version] = ['group', 'version'].map(
        (key) => new RegExp(String.raw`^\s*${key}\s*=?\s*["']([\w.-]+)["']`, 'm').exec(text)?.[1],
      );
      // The artifact is named elsewhere, or after its folder.
      return file.endsWith('.toml') ? undefined : { name: `${group ?? ''}:`, version };
    }
    const bare = text.replace(/<!--[\s\S]*?-->/g, '');
    const own = bare.replace(
      /<(parent|dependencies|build|profiles|reporting|distributionManagement)>[\s\S]*?<\/\1>/g,
      '',
    );
    const [parent = ''] = /<parent>[\s\S]*?<\/parent>/.exec(bare) ?? [];
    const [group, artifact, version] = ['groupId', 'artifactId', 'version'].map((tag) =>
      expanded(element(own, tag) ?? element(parent, tag), bare),
    );
    return declared({ name: artifact && `${group}:${artifact}`, version });
  },
  provides: (library, imported) => `${imported}.`.startsWith(`${library.split(':')[0]}.`),
  // Gradle names an artifact in its settings, or after its folder.
  async wholeNameOf({ name, folder }, project) {
    if (!name.endsWith(':')) return name;
    const settings = ['settings.gradle', 'settings.gradle.kts'].map((file) => project.text(joined(folder, file)));
    const [, artifact = folder.replace(/^.*\//, '')] =
      /rootProject\.name\s*=\s*["']([\w.-]+)/.exec((await Promise.all(settings)).join('\n')) ?? [];
    return name + artifact;
  },
  isInstalledAs: (installed, name) => installed.replaceAll('/', ':').replace(/^maven:/, '') === name,
  hintOf: (library) => library.replace(/:.*/, ''),
  innerName: DOTTED,
  bindingsIn: (text) =>
    [...text.matchAll(JAVA_IMPORT)].flatMap((match) => {
      const path = match.groups?.from?.split('.') ?? [];
      const name = path.at(-1) as string;
      return bound(match, path.slice(0, -1), [[name, name === ALL ? [] : [name]]]);
    }),
  spelled: (path) => path,
  hasOverloads: true,
  startOfFile: async (_, { text }) => /^\s*package\s+([\w.]+)\s*;/m.exec(await text())?.[1],
  hintOfStart: (start) => start.split('.', 3).join('.'),
  startOf: (path) => path.join('.').replace(/\.[A-Z].*/, ''),
};

function element(xml: string, tag: string): string | undefined {
  return xml.split(`<${tag}>`)[1]?.split('<')[0]?.trim();
}

/** A value of a pom, which may be one of its properties. */
function expanded(value: string | undefined, pom: string): string | undefined {
  return value?.replace(/\$\{([\w.-]+)\}/g, (whole, property) => element(pom, property) ?? whole);
}
