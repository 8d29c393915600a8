import { componentKindOf } from '../../../workspace/files/kinds.ts';
import { scriptsIn } from '../../texts/scripts.ts';

/** The ending that tells the compiler which language a component's script is in. */
export function endingOf(file: string, read: () => string | undefined): string {
  const kind = componentKindOf(file);
  if (kind !== 'vue' && kind !== 'svelte') return kind === 'angular' ? '.ts' : kind === 'mdx' ? '.jsx' : '.tsx';
  const languages = scriptsIn(file, read() ?? '').map(({ language = 'js' }) => language.replace('typescript', 'ts'));
  return `.${['tsx', 'ts', 'jsx', 'js'].find((each) => languages.includes(each)) ?? 'ts'}`;
}
