export { type Attachment, attachedEntry, claimAttachment, placeAttachment } from './attach.ts';
export { type Claim, claimScope, forgetScope } from './claim.ts';
export { findScope, type Scope } from './find.ts';
export { isHere, isUploaded, sourceKey, uploadedKey } from './ids.ts';
export type { ScopeRequest } from './locate.ts';
export {
  crawlDataset,
  githubDataset,
  isFetchedDataset,
  isManualDataset,
  isWorktreeDataset,
  localDataset,
  manualDataset,
  worktreeDataset,
} from './names.ts';
export type { Attached } from './registry.ts';
export { readDefault, saveDefault } from './saved-default.ts';
export { hasWorktreeLeft, isWorktreeOf } from './worktrees.ts';
