declare module "*.job.js" {
  const text: string;
  export default text;
}
