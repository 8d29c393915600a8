import { type Answer, useAnswer } from '../api/use-answer.ts';
import { formatTime, joinDetails, shortName } from '../format.ts';
import { SearchDocument, type SearchQuery } from '../generated/operations.ts';

export type Hit = SearchQuery['search']['items'][number];

/** The first `names` symbols whose name starts with a text, and the first `limit` hits of a search for it. */
export function useSearch(text: string, names: number, limit: number): Answer<SearchQuery> {
  return useAnswer(SearchDocument, { text, names, limit }, { keepPrevious: true });
}

/** What stands for the place of a hit that is no symbol. */
export function detailsOf({ type, file, observation, commit, task }: Hit): string {
  if (observation) {
    const subjects = observation.about.map((subject) => shortName(subject.symbol ?? subject));
    return joinDetails('note', formatTime(observation.time), subjects.join(', '));
  }
  if (commit) return joinDetails(type, formatTime(commit.time), commit.author);
  return joinDetails(type, task ? task.status : file);
}
