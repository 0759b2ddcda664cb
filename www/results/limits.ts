export const MAX_SAVED_BYTES = 2_000_000;
/** The chart tells devices apart by the dashes of their lines, and has this many kinds. */
export const MAX_SWEEPS = 8;
export const MAX_NAME_LENGTH = 80;
/** A loop's module, as UTF-8. */
export const MAX_LOOP_BYTES = 50_000;
