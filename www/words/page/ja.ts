import type { PageWords } from "./en.ts";

export const ja: PageWords = {
  lab: "ラボ",
  title: "GPUがCPUに勝つのは、どの大きさから？",
  intro:
    "GPUはデータさえ届けば高速ですが、コンパイル、転送、読み戻しには時間がかかります。このページはお使いの端末で両者を競わせ、すべての結果を検証し、GPUが逆転する大きさを探します。",
  share: "共有と埋め込み",
  shareHelp:
    "いずれも現在の設定、シード、ループを含み、タグは言語も含みます。スクリプトが使えないサイトではiframeを使ってください。",
  hostNeeds: (host) =>
    `scriptタグをほかのサイトで使うには、${host} がファイルに Access-Control-Allow-Origin: * ヘッダーを付ける必要があります。ない場合、読者にはこのページへのリンクが表示されます。iframeにヘッダーは不要です。`,
  scheme: "埋め込みの配色",
  schemes: { auto: "読者のシステムに合わせる", light: "ライト", dark: "ダーク" },
  copyLink: "リンクをコピー",
  copyScript: "scriptタグをコピー",
  copyFrame: "iframeタグをコピー",
  otherLink: (version) => `このリンクはバージョン${version}のもので、読み取れません。既定値を使います。`,
  footer: "RustとWGSLで書かれ、WebAssemblyとWebGPUで動きます。処理はすべてこのタブの中で完結します。",
  otherLanguage: "English",
};
