// Where the code's own types stand in for the schema's. A path starts in the `generated` folder that imports it.

/** In the answers of queries. */
export const CORE_TYPES = {
  Symbol: '../graph/model.ts#GraphNode',
  Gap: '../graph/gaps.ts#Gap',
};

/** What a type's resolvers are handed, where that is not the shape that the schema shows. */
export const PARENT_TYPES = {
  Symbol: '../../core/graph/model.ts#GraphNode',
};
