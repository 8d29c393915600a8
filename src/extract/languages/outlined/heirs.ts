import { remembered } from '../../../core/collections.ts';

/** Among a type's heirs, it says that any type may be one. */
export const ANY_TYPE = '*';

/** Which types may inherit from which. It goes by their bare names, so it errs towards too many. */
export class Heirs {
  private readonly direct = new Map<string, Promise<string[]>>();
  private readonly all = new Map<string, Promise<Set<string>>>();

  constructor(private readonly directHeirsOf: (type: string) => Promise<string[]>) {}

  /** A type counts as its own heir. */
  async mayInherit(heir: string, ancestor: string): Promise<boolean> {
    const heirs = await this.of(ancestor);
    return heirs.has(heir) || heirs.has(ANY_TYPE);
  }

  /** Whether one object may be of both types. */
  async areRelated(one: string, other: string): Promise<boolean> {
    if (one === other) return true;
    const [ones, others] = await Promise.all([this.of(one), this.of(other)]);
    const [few, many] = ones.size < others.size ? [ones, others] : [others, ones];
    return few.has(ANY_TYPE) || many.has(ANY_TYPE) || [...few].some((heir) => many.has(heir));
  }

  private of(type: string): Promise<Set<string>> {
    return remembered(this.all, type, async () => {
      const found = new Set([type]);
      for (let level = [type]; level.length > 0 && !found.has(ANY_TYPE); ) {
        const next = level.map((each) => remembered(this.direct, each, () => this.directHeirsOf(each)));
        level = (await Promise.all(next)).flat().filter((heir) => !found.has(heir) && found.add(heir));
      }
      return found;
    });
  }
}

/** Whether any of some items passes a test. They are all tested at once, so that their reads are shared. */
export async function anyOf<Item>(items: readonly Item[], passes: (item: Item) => Promise<boolean>): Promise<boolean> {
  return (await Promise.all(items.map(passes))).includes(true);
}
