/* What the readers refuse. For scale: Symfony's index is 239 MB of JSON, which gzip shrinks 27 times. */

export const MIB = 2 ** 20;

/** A file as it lies on disk. */
export const MAX_FILE_BYTES = 2048 * MIB;

/** A ZIP, which is held in memory because its table of contents comes last. */
export const MAX_ARCHIVE_BYTES = 256 * MIB;
export const MAX_ARCHIVE_ENTRIES = 1000;

/** What a gzip file or a ZIP entry may unpack to. */
export const MAX_UNPACKED_BYTES = 2048 * MIB;

/** Unpacked size over packed size, which gives a bomb away long before it reaches the size limit. */
export const MAX_UNPACK_RATIO = 200;
/** Up to this unpacked size, any ratio is harmless. */
export const ANY_RATIO_BYTES = 32 * MIB;

/** One document, symbol, call, value, node or edge. */
export const MAX_ELEMENT_BYTES = 128 * MIB;

/** Levels of lists and objects in one such element. Requests to the service have the same limit. */
export const MAX_NESTING = 64;

/** A line, a column or an argument's position. */
export const MAX_POSITION = 100_000_000;

/** A larger source file beside the index is left out, which is no error. */
export const MAX_SOURCE_BYTES = 4 * MIB;
