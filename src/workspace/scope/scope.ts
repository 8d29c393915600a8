export { type Attachment, attachedEntry, claimAttachment, placeAttachment } from './attach.ts';
export { type Claim, claimScope, forgetScope, isRegistered, rootsOf } from './claim.ts';
export { findScope, type Scope } from './find.ts';
export { isHere, isUploaded, sourceKey, uploadedKey } from './ids.ts';
export type { ScopeRequest } from './locate.ts';
export { type FolderMove, findMoved, movedFolders, movedPath } from './moves.ts';
export {
  crawlDataset,
  githubDataset,
  historyDataset,
  isFetchedDataset,
  isHistoryOf,
  isManualDataset,
  isWorktreeDataset,
  localDataset,
  manualDataset,
  worktreeDataset,
} from './names.ts';
export { isTooWide, realOf } from './paths.ts';
export { type Attached, registryStamp } from './registry.ts';
export { readDefault, saveDefault } from './saved-default.ts';
export { hasWorktreeLeft, isWorktreeOf } from './worktrees.ts';
