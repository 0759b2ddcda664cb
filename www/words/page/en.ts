export const en = {
  lab: "Lab",
  title: "From what size does your GPU beat your CPU?",
  intro:
    "A GPU is fast once it has the data, but compiling, uploading and reading back all take time. This page races the two on your own device, checks every result, and finds the size at which the GPU pulls ahead.",
  share: "Share or embed",
  shareHelp:
    "Each carries the current settings, the seed and any loop, and a snippet carries the language. Use the iframe on a site that strips scripts.",
  hostNeeds: (host: string) =>
    `For the script snippet to work on another site, ${host} must send the header Access-Control-Allow-Origin: * with its files. Without it, readers get a link to this page. The iframe needs no header.`,
  scheme: "Colours of the embed",
  schemes: { auto: "As the reader's system", light: "Light", dark: "Dark" },
  copyLink: "Copy link",
  copyScript: "Copy script snippet",
  copyFrame: "Copy iframe snippet",
  otherLink: (version: string) =>
    `This link is of version ${version}, which this page cannot read. The defaults are used.`,
  footer: "Rust and WGSL, compiled to WebAssembly, on WebGPU. Everything runs in this tab.",
  otherLanguage: "日本語",
};

export type PageWords = typeof en;
