/** Where an entry of an answer across projects comes from. */
export interface Origin {
  project: string;
  snapshot: number;
  versions?: string;
}

const origins = new WeakMap<object, Origin>();

export function noteOrigin(entry: object, origin: Origin): void {
  origins.set(entry, origin);
}

export function originOf(entry: object): Origin | undefined {
  return origins.get(entry);
}

/** The resolvers of an entry that only names its project, and of one that can use another version of a package. */
export const PLACE = {
  project: (entry: object): string | undefined => origins.get(entry)?.project,
  snapshot: (entry: object): number | undefined => origins.get(entry)?.snapshot,
};
export const ORIGIN = { ...PLACE, versions: (entry: object): string | undefined => origins.get(entry)?.versions };
