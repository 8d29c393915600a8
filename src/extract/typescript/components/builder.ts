import type { Description, EdgeType, Identity, NodeId, Site } from '../../../core/graph/model.ts';
import { RecordingBuilder } from '../incremental/reuse.ts';
import { NOWHERE } from './origin.ts';

const LEFT_OUT = '' as NodeId;

/** Leaves out what has no place in the component, and counts a name once, however often the generated script repeats it. */
export class ComponentBuilder extends RecordingBuilder {
  private readonly places = new Set<string>();

  override addBodyNode(parent: NodeId, kind: 'Call' | 'Value', name: string, description: Description): NodeId {
    return description.range === NOWHERE ? LEFT_OUT : super.addBodyNode(parent, kind, name, description);
  }

  override addResult(parent: NodeId, call: NodeId, description: Description): NodeId {
    return call === LEFT_OUT ? LEFT_OUT : super.addResult(parent, call, description);
  }

  override link(type: EdgeType, source: NodeId, to: NodeId | Identity, position?: number): void {
    if (source !== LEFT_OUT && to !== LEFT_OUT) super.link(type, source, to, position);
  }

  override use(source: NodeId, to: Identity, site: Site): void {
    if (this.isNewSite(to.id, site)) super.use(source, to, site);
  }

  override useUnknown(source: NodeId, name: string, site: Site): void {
    if (this.isNewSite(name, site)) super.useUnknown(source, name, site);
  }

  private isNewSite(target: string, site: Site): boolean {
    return site[0] !== NOWHERE[0] && this.places.size < this.places.add(`${target} ${site}`).size;
  }
}
