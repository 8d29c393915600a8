import type { Gap } from '../../core/graph/gaps.ts';
import { Lines } from '../../core/graph/lines.ts';
import type { PossibleReason } from '../../core/graph/mentions.ts';
import type { GraphNode } from '../../core/graph/model.ts';
import type { GraphReader } from '../../core/graph/reader.ts';
import { isCode } from '../../workspace/files/kinds.ts';
import type { View } from '../view.ts';
import type { Place, Subject } from './subject.ts';

/** These say that a framework may run a symbol, which is no doubt once it is known how. */
const EXPLAINED = new Set<PossibleReason>(['decorator', 'convention', 'library', 'class_passed']);

/** `{% url 'polls:detail' %}` and `url_for('blog.show')`. */
const LINK = /(?<=\burl(?:_for\(| )\s*["'])[\w:.-]+/g;

/** What frameworks say of some subjects. */
export interface WiredSubjects {
  /** Those that a framework is known to run count as used. */
  subjects: Subject[];
  gaps: Gap[];
  /** Leaves out the places that a known framework explains, and adds the requests and events that may lead to a subject. */
  revised(places: Place[]): Place[];
  runs(node: GraphNode): boolean;
}

/** A link in a template runs no code until someone follows it, so a walk that `isTransitive` leaves those out. */
export async function withWiring(
  { wirings, reader }: View,
  subjects: Subject[],
  isTransitive: boolean,
): Promise<WiredSubjects> {
  const wiring = await wirings?.into(
    subjects.map(({ node }) => node),
    subjects.flatMap(({ uses }) => uses),
  );
  if (!wiring) return { subjects, gaps: [], revised: (places) => places, runs: () => false };
  const links = isTransitive
    ? []
    : await Promise.all(subjects.map(({ node }) => templateLinks(reader, node, wiring.routeNamesOf(node.id))));
  return {
    subjects: subjects.map((subject) => (wiring.explains(subject.node.id) ? { ...subject, isUsed: true } : subject)),
    gaps: wiring.gaps,
    runs: ({ id }) => wiring.explains(id),
    revised: (places) => [
      ...links.flat(),
      ...places.filter(({ reason, target }) => !EXPLAINED.has(reason) || !wiring.explains(target.id)),
      ...subjects.flatMap(({ node }) =>
        wiring.placesFor(node.id).map((place) => ({ ...place, user: undefined, target: node })),
      ),
    ],
  };
}

async function templateLinks(reader: GraphReader, target: GraphNode, names: readonly string[]): Promise<Place[]> {
  const found = await Promise.all(names.map((name) => reader.filesContaining(name.replace(/^.*:/, ''))));
  const places = [...new Set(found.flat())]
    .filter((file) => !isCode(file))
    .map(async (file) => {
      const lines = new Lines((await reader.text(file)) ?? '');
      return [...lines.text.matchAll(LINK)]
        .filter(([name]) =>
          names.some(
            (own) =>
              own === name ||
              own === name.replaceAll('.', ':') ||
              (name.startsWith('.') && own.endsWith(`:${name.slice(1)}`)),
          ),
        )
        .map(({ index }): Place => {
          const [line, column] = lines.at(index);
          return { target, file, line, column, reason: 'template' };
        });
    });
  return (await Promise.all(places)).flat();
}
