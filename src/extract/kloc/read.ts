import { LodeError } from '../../core/errors.ts';
import type { Graph } from '../../core/graph/model.ts';
import type { SotFile } from '../formats/sot.ts';
import { ownGraph } from './own/assemble.ts';
import * as field from './own/fields.ts';
import { GENERATOR, type SotSection } from './own/format.ts';
import { upstreamGraph } from './upstream/convert.ts';

/** The graph of any sot.json. Ours is read back exactly or refused, and upstream's is converted to our model. */
export function graphOfSot(sot: SotFile): Graph {
  const file = field.row(sot, 'its content');
  const rowsOf = (section: SotSection): field.Row[] =>
    field.list(file[section] ?? [], `"${section}"`).map((entry) => field.row(entry, `an entry of "${section}"`));
  const { generator } = field.row(file.metadata ?? {}, '"metadata"');
  if (!field.isGiven(generator)) return upstreamGraph(rowsOf('nodes'), rowsOf('edges'), file.version);
  checkGenerator(generator);
  return ownGraph(rowsOf);
}

function checkGenerator(generator: unknown): void {
  const { name, format } = field.row(generator, 'metadata.generator');
  if (name !== GENERATOR.name) throw field.unexpected(name, "its generator's name", `"${GENERATOR.name}"`);
  if (field.count(format, "its generator's format") > GENERATOR.format) {
    throw new LodeError(
      'BAD_INPUT',
      `This sot.json has format ${format}, and this Lodegraph reads up to ${GENERATOR.format}. Upgrade Lodegraph.`,
    );
  }
}
