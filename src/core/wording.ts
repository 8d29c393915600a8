/** `1 file`, `1,200 files`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** Names for a sentence: the first few, and how many are left. */
export function listed(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** Names come from other people's code, and must not steer the terminal. */
export function safe(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Joins the words that are there with spaces. */
export function words(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** An fqn without its namespace or file. */
export function shortFqn(fqn: string): string {
  return fqn.replace(/^.*\\|^[^:]+:(?!:)/, '');
}
