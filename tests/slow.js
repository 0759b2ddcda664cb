/** Options for a test that repeats another in a further setting, which `npm test` has no time for. */
export const slow = { skip: !process.env.SLOW_TESTS && "runs with `npm run test:all`" };
