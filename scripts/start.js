// `npm start [folder]`: sets a clone up, then indexes the folder, or else Lodegraph itself.
import './setup.js';
import { fileURLToPath } from 'node:url';

// npm runs scripts in the package's folder, and a relative path is meant from where the user stands.
if (process.argv.slice(2).some((word) => !word.startsWith('-'))) process.chdir(process.env.INIT_CWD ?? '.');
// `lode` is not on the PATH yet, so the query to try names the program in full.
process.env.LODE_PROGRAM = fileURLToPath(new URL('../bin/lode.js', import.meta.url));
process.argv.splice(2, 0, 'index');
await import('../dist/clients/cli/main.js');
