declare module "*.job.js" {
  const job: import("./loops.ts").PlainJob;
  export default job;
}
