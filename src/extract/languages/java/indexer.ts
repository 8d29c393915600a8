import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { COPY_GOAL, javaEnv, javaIn, pomOf } from '../../../core/host/java.ts';
import { folderOf, foldersWith, joined, liesIn } from '../../../core/paths.ts';
import type { Host, Indexer } from '../indexer.ts';
import { missing } from '../indexer.ts';

/** Maven takes the newest that its repository has. Some mirrors end at 0.10.3, which fails on `@V((byte) 1)` and `new @N String()`. */
const VERSIONS = ['0.10.3', '0.10.4'];
const MANIFEST = /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?)$/;

/** Checks and reports, which are slow, or fail in a copy without git's history. */
const SKIPPED = [
  'animal.sniffer.skip',
  'checkstyle.skip',
  'cyclonedx.skip',
  'enforcer.skip',
  'fmt.skip',
  'formatter.skip',
  'impsort.skip',
  'jacoco.skip',
  'license.skip',
  'maven.buildNumber.skip',
  'maven.gitcommitid.skip',
  'maven.javadoc.skip',
  'pmd.skip',
  'rat.skip',
  'spdx.skip',
  'spotbugs.skip',
  'spotless.apply.skip',
  'spotless.check.skip',
  'spring-javaformat.skip',
];

/** The indexer stands in for a forked compiler, and the parent pom of Apache Commons turns forking off by a property of its own. */
const FORK = '-Dcommons.compiler.fork=true';

/** Without `clean`, a compiler that finds nothing to do indexes nothing. Build scans would report the build to a server. */
const MAVEN = ['-B', '-ntp', '-Dscan=false', FORK, ...SKIPPED.map((name) => `-D${name}=true`), 'clean', 'test-compile'];
const GRADLE = ['--no-scan', 'clean', 'scipPrintDependencies', 'scipCompileAll'];

export const indexer: Indexer = {
  name: 'scip-java',
  builds: true,
  readsAll: true,
  manifest: { pattern: MANIFEST, fix: 'Index the folder that has its pom.xml or build.gradle, add one' },
  leavesOut: 'The build does not compile it.',
  errors: /^\[(ERROR|FATAL)\] (?!COMPILATION ERROR|\s*$)|\berror: |^Exception in|^> (?!Task|Configure)/,

  modules(files) {
    const folders = foldersWith(files.settings, MANIFEST);
    return folders
      .filter((folder) => !folders.some((other) => other !== folder && liesIn(folder, other)))
      .map((folder) => ({
        folder,
        name: '',
        // A parent, a module or an included build may lie beside it.
        needs: files.settings
          .filter((file) => liesIn(file, folder) && MANIFEST.test(file))
          .flatMap((file) =>
            [...files.text(file).matchAll(/[>"'](\.\.\/[^<"']+)/g)].map(([, to]) =>
              joined(folderOf(file), to as string),
            ),
          ),
      }));
  },

  async find(host) {
    const inHome = host.env.JAVA_HOME && javaIn(host.env.JAVA_HOME);
    const banner = inHome && (await host.ask(inHome, ['-version']));
    const java = inHome && banner ? { program: inHome, output: banner } : await host.onPath('java', ['-version']);
    if (!java) throw missing('a JDK', 'java');
    const found = await host.onPath('scip-java', ['--version']);
    const jars = found ? undefined : path.join(await install(host), 'lib');
    const launch = jars ? ['-cp', path.join(jars, '*'), 'com.sourcegraph.scip_java.ScipJava'] : [];
    const version = jars ? readdirSync(jars).find((jar) => jar.startsWith('scip-java_')) : found?.output;
    return {
      version: `${version} ${java.output}`,
      async index({ module, files, cwd, output }) {
        const isMaven = files.settings.includes(joined(module.folder, 'pom.xml'));
        // Every version starts `mvn` where Windows has `mvn.cmd`, and gives Maven a bash script for a compiler.
        if (isMaven && process.platform === 'win32')
          throw new Error('it cannot run Maven on Windows. Index this project in WSL, or import a SCIP index of it');
        const [tool, goals] = isMaven ? ['maven', MAVEN] : ['gradle', GRADLE];
        const args = ['index', '--build-tool', tool, '--output', output, '--', ...goals];
        await host.run(found?.program ?? java.program, [...launch, ...args], { cwd, env: javaEnv(host.env) });
        if (isMaven && !existsSync(output))
          throw new Error(
            'the build did not compile through it. In maven-compiler-plugin, set <fork> to true and name no <executable>',
          );
      },
    };
  },
};

function install(host: Host): Promise<string> {
  return host.installed('scip-java', VERSIONS.join('-'), async (draft) => {
    const maven = await host.onPath('mvn', ['--version']);
    if (!maven) throw missing('Maven', 'mvn');
    writeFileSync(path.join(draft, 'pom.xml'), pomOf([['com.sourcegraph', 'scip-java_2.13', `[${VERSIONS.join()}]`]]));
    const args = ['-B', '-U', COPY_GOAL, '-DoutputDirectory=lib'];
    await host.run(maven.program, args, { cwd: draft, env: javaEnv(host.env) });
  });
}
