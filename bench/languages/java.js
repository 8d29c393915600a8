import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/paths.js';
import { errorsOf, output } from '../support/programs.js';
import { scanFor } from './scan.js';

const PLUGIN = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1';
const MODIFIERS = '((public|protected|private|static|final|abstract|default|synchronized) )*';
const TYPE = String.raw`(?!(return|new|throw|else) )[\w.]+(<.*>)?(\[\])*`;
/** Every error, with no stop after the imports, and nothing written. */
const ALL_ERRORS = ['-Xmaxerrs', '100000', '-XDshould-stop.ifError=FLOW', '-XDshould-stop.ifNoError=FLOW'];

export const java = {
  name: 'commons-cli',
  version: '1.11.0',
  extension: '.java',
  statement: 'System.out.println("edit");',
  flags: ['--allow-build'],

  /** The published pom, with the two jars of sources where it expects them. */
  fetch(folder) {
    const { name, version } = this;
    const downloads = temporaryFolder();
    const download = (type, ending) => {
      maven(downloads, 'copy', `-Dartifact=${name}:${name}:${version}:${type}`, '-DoutputDirectory=.');
      return path.join(downloads, `${name}-${version}${ending}`);
    };
    writeFileSync(path.join(folder, 'pom.xml'), readFileSync(download('pom', '.pom')));
    for (const [part, classifier] of Object.entries({ main: 'sources', test: 'test-sources' })) {
      const sources = path.join(folder, 'src', part, 'java');
      mkdirSync(sources, { recursive: true });
      output(sources, 'jar', 'xf', download(`jar:${classifier}`, `-${classifier}.jar`), 'org');
    }
    writeFileSync(path.join(folder, '.gitignore'), 'target\n');
  },

  declarations: scanFor(new RegExp(String.raw`^\s+${MODIFIERS}(<.*> )?${TYPE} (?<name>[a-z]\w*)\(`)),

  checker(root, files) {
    const scratch = temporaryFolder();
    const list = path.join(scratch, 'classpath');
    maven(root, 'build-classpath', `-Dmdep.outputFile=${list}`);
    const settings = [
      '-J-Duser.language=en',
      '-J-XX:TieredStopAtLevel=1',
      '-encoding',
      'UTF-8',
      '-proc:none',
      '-nowarn',
    ];
    const args = [...settings, ...ALL_ERRORS, '-d', scratch, '-cp', readFileSync(list, 'utf8')];
    return (sources = files) =>
      errorsOf(root, 'javac', [...args, ...sources], (text) =>
        [...text.matchAll(/^(\S+\.java):(\d+): error: (.*)/gm)].map(([, file, line, message]) => ({
          file,
          line: Number(line),
          message,
        })),
      );
  },

  versions: () => output('.', 'javac', '--version'),
};

function maven(folder, goal, ...properties) {
  output(folder, 'mvn', '-B', '-q', `${PLUGIN}:${goal}`, ...properties);
}
