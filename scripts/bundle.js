// `rolldown -c`, less the lines that it prints whatever its log level. It also copies the grammars that users do not install.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { build } from 'rolldown';
import { loadConfig } from 'rolldown/config';

await build(await loadConfig('rolldown.config.ts'));

const kotlin = 'node_modules/@tree-sitter-grammars/tree-sitter-kotlin';
if (existsSync(kotlin)) {
  mkdirSync('dist/grammars', { recursive: true });
  copyFileSync(`${kotlin}/tree-sitter-kotlin.wasm`, 'dist/grammars/tree-sitter-kotlin.wasm');
  copyFileSync(`${kotlin}/LICENSE`, 'dist/grammars/tree-sitter-kotlin.LICENSE');
} else
  console.error("Kotlin's grammar is not installed, so this build cannot read Kotlin. Run: npm ci --ignore-scripts");
