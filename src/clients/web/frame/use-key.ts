import { useWindowEvent } from '@mantine/hooks';

/** Acts on a character that is typed outside any field, whichever keys the keyboard's layout needs for it. */
export function useKey(character: string, act: () => void): void {
  useWindowEvent('keydown', (event) => {
    // Windows reports AltGr as Ctrl with Alt.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const isInField = (event.target as Element).matches('textarea, input:not([type=radio], [type=checkbox])');
    if (event.key !== character || isShortcut || isInField) return;
    event.preventDefault();
    act();
  });
}
