import { useAddress } from '../address.ts';

interface FolderLinks {
  folder(path: string): string;
  /** Null goes back to the folder as a whole. */
  part(path: string | null): string;
  imports(link: { from: string; to: string }): string;
}

/** The addresses within the architecture view. */
export function useFolderLinks(): FolderLinks {
  const address = useAddress();
  return {
    folder: (folder) => address.of('architecture', { folder, runtime: address.get('runtime') }),
    part: (part) => address.with({ part, from: null, to: null }),
    imports: ({ from, to }) => address.with({ from, to }),
  };
}
