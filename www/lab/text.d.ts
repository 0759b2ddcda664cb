// The examples are bundled as text.
declare module "*.lab.js" {
  const text: string;
  export default text;
}
declare module "*.wgsl" {
  export { default } from "*.lab.js";
}
declare module "*.comp" {
  export { default } from "*.lab.js";
}
declare module "*.frag" {
  export { default } from "*.lab.js";
}
