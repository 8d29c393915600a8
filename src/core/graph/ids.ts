import { hash } from 'node:crypto';
import type { Identity, NodeId, NodeKind } from './model.ts';

const ID = /^node:[0-9a-f]{16}(\.[0-9a-f]{12})?$/;
const OWNER_ID_LENGTH = 21;
const MAX_NAME_LENGTH = 200;

export function fileIdentity(path: string): Identity {
  return {
    id: symbolId('file', path),
    kind: 'File',
    name: path.slice(path.lastIndexOf('/') + 1),
    fqn: path,
    file: path,
  };
}

/** `key` tells apart the declarations of one kind under one parent. */
export function declarationId(parent: NodeId, kind: NodeKind, key: string): NodeId {
  return symbolId(parent, kind, key);
}

export function externalId(kind: NodeKind, fqn: string): NodeId {
  return symbolId('external', kind, fqn);
}

/** Stands for every unknown target of this name. */
export function unresolvedId(name: string): NodeId {
  return symbolId('unresolved', name);
}

/** The name under which a default import that failed is kept: `src/Page/index.ts` and `~/Page` give one. */
export function defaultExportName(pathOrSpecifier: string): string {
  const stem = pathOrSpecifier.replace(/(\/(src|lib))?(\/index)?(\.[cm]?[jt]sx?)?$/, '');
  return `default export of ${stem.slice(stem.lastIndexOf('/') + 1)}`;
}

/** The id of an Argument, Call or Value starts with its owner's, so it is found without an index. */
export function bodyId(owner: NodeId, key: string): NodeId {
  return (owner + bodySuffix(key)) as NodeId;
}

/** What follows the owner's id. It is the same in every owner. */
export function bodySuffix(key: string): string {
  return `.${digest(key).slice(0, 12)}`;
}

/** The declaration that an Argument, Call or Value belongs to. Any other node stands for itself. */
export function ownerId(id: NodeId): NodeId {
  return id.slice(0, OWNER_ID_LENGTH) as NodeId;
}

export function isBodyId(id: NodeId): boolean {
  return id.length > OWNER_ID_LENGTH;
}

export function isNodeId(text: string): text is NodeId {
  return ID.test(text);
}

/** A string key can be any length, and an indexed value cannot. Long names stay distinct through their hash. */
export function boundedName(name: string): string {
  const bounded =
    name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…${digest(name).slice(0, 8)}` : name;
  return bounded.toWellFormed();
}

export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 16);
}

function symbolId(...parts: string[]): NodeId {
  return `node:${digest(parts.join('\0'))}` as NodeId;
}
