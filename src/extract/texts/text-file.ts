import path from 'node:path';
import { compareText } from '../../core/collections.ts';
import { type Gap, isAboutGraph } from '../../core/graph/gaps.ts';
import type { TextFile } from '../../core/graph/mentions.ts';
import { decodeText } from '../../core/text.ts';
import { readDocument } from '../../workspace/files/document.ts';
import { componentKindOf } from '../../workspace/files/kinds.ts';
import { vendoredLanguage } from '../../workspace/files/languages.ts';
import { isShellScript, type TextKind, textKindOf } from '../../workspace/files/texts.ts';
import type { SourceTree } from '../../workspace/files/tree.ts';
import { hasOwnHeader } from '../kloc/own/format.ts';
import { canCallIndexedCode, outliningOf, rulesOf } from '../languages/all.ts';
import { namesInView } from '../languages/csharp/views.ts';
import { signsIn } from '../sketch/signs.ts';
import { Scanner } from './scanner.ts';
import { scriptsIn } from './scripts.ts';
import { sourceAsStored, withoutSecrets } from './secrets.ts';

/** A larger file that is neither code nor a template is data. */
const MAX_SETTINGS_BYTES = 2 ** 20;
const JSON_QUOTING = /\\[nt"]|["\\]/g;
const CODE_IN_PROSE = /(?<!`)`[^`$\r\n]{1,200}`(?!`)/g;
const HAS_INTERPRETER = /^#!.*\b(node|deno|bun|tsx|ts-node|python[\d.]*|uv|ruby)\b/;
/** A baseline, SARIF or a saved answer of Lodegraph's, which lists names and uses none. */
const OWN_REPORT =
  /"lodegraph":\s*"baseline"|"driver":\s*\{\s*"name":\s*"Lodegraph"|"snapshot":\s*\d+,\s*"freshness":\s*"[A-Z_]+",\s*"complete":/;

/** The files of a tree that a snapshot keeps mentions of. */
export function textFilesOf({ scripts, sourceSets, documents, texts }: SourceTree): string[] {
  const all = [...scripts, ...sourceSets.flatMap(({ sources }) => sources), ...documents, ...texts];
  return [...new Set(all)].sort(compareText);
}

/** Reads them all. Only a search would miss one that is neither code nor a template. */
export function readTextFiles(tree: SourceTree): { texts: TextFile[]; gaps: Gap[] } {
  const all = textFilesOf(tree).map((file) => readTextFile(tree, file));
  return {
    texts: all.map(({ gap: _, ...text }) => text),
    gaps: all.flatMap(({ gap }) => (gap && isAboutGraph(gap) ? gap : [])),
  };
}

/** Reads one of them. One that cannot be read has a gap, unless it is a source, which has its front end's. */
export function readTextFile(
  { root, untracked }: Pick<SourceTree, 'root' | 'untracked'>,
  file: string,
  { bytes, problem } = readDocument(path.join(root, file)),
): TextFile & { gap?: Gap } {
  const kind = textKindOf(file) as TextKind;
  const isData = bytes && bytes.length > MAX_SETTINGS_BYTES && (kind === 'configuration' || /\.txt$/.test(file));
  const text = bytes && !isData ? decodeText(bytes) : undefined;
  if (text !== undefined) return scanText(file, kind, text, untracked.has(file));
  if (kind === 'source' || bytes?.subarray(0, 1000).includes(0)) return { file, mentions: [] };
  // A template or a script that cannot be read may use anything.
  const code =
    kind === 'template' || (kind === 'other_code' && !vendoredLanguage(file)) ? 'extraction_failed' : 'unread_document';
  const message = `${file} ${problem ?? 'is over the limit of 1 MiB'}, so it is not read. If it is data, list it in .lodeignore.`;
  return { file, mentions: [], gap: { code, file, message } };
}

function scanText(file: string, kind: TextKind, whole: string, isUntracked: boolean): TextFile {
  if (hasOwnHeader(whole) || (kind !== 'source' && (whole.includes('\0') || OWN_REPORT.test(whole))))
    return { file, mentions: [] };
  const isNotebook = file.endsWith('.ipynb');
  const text =
    kind === 'source'
      ? sourceAsStored(file, whole)
      : withoutSecrets(file, kind, isNotebook ? codeCells(whole) : whole).toWellFormed();
  const noise = isNotebook ? JSON_QUOTING : file.endsWith('.mdx') ? CODE_IN_PROSE : undefined;
  const scanner = new Scanner(noise ? text.replace(noise, (found) => ' '.repeat(found.length)) : text);
  const isScript =
    kind === 'configuration' && (HAS_INTERPRETER.test(text) || (!isUntracked && canCallIndexedCode(file)));
  const outlining = outliningOf(file);
  if (outlining) scanner.outlined(outlining);
  if (kind === 'source' && componentKindOf(file)) scanner.component(scriptsIn(file, text), rulesOf(file).indirection);
  else if (kind === 'source') scanner.source(rulesOf(file).indirection);
  else if (file.endsWith('.pug')) scanner.code();
  else if (kind === 'template') scanner.markup();
  else if (isShellScript(file) || (kind === 'configuration' && !isScript)) scanner.settings(isUntracked);
  else if (isScript || canCallIndexedCode(file)) scanner.code();
  const isKept = kind !== 'source' && (!isUntracked || isScript);
  const mentions = [...signsIn(file, text), ...scanner.mentions(), ...namesInView(file, text)];
  return { file, mentions, text: isKept ? text : undefined };
}

/** A notebook with all but the source of its code cells blanked out, since its outputs may hold anything. */
function codeCells(notebook: string): string {
  let isCode = true;
  const part =
    /"cell_type":\s*"(\w+)"|("source":\s*)((?:\[\s*)?(?:"[^"\\]*(?:\\.[^"\\]*)*"(?:\s*,\s*(?!"\w+":))?)*)|"[^"\\]*(?:\\.[^"\\]*)*"?|[^"]+/g;
  const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');
  return notebook
    .replace(part, (whole, type?: string, key?: string, source?: string) => {
      if (type) isCode = type === 'code';
      return key && isCode ? blank(key) + source : blank(whole);
    })
    .replace(/(?<! ) +$/gm, '');
}
