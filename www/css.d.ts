/** The bundler gives a style sheet as its minified text. */
declare module "*.css" {
  const css: string;
  export default css;
}
