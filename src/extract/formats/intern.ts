export type Intern = (text: string) => string;

/** Keeps one copy of each string. An index repeats its long symbols many times, and each is decoded anew. */
export function interner(): Intern {
  const known = new Map<string, string>();
  return (text) => {
    const first = known.get(text);
    if (first !== undefined) return first;
    known.set(text, text);
    return text;
  };
}
