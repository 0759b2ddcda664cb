import type { LoopWords } from "./en.ts";

export const ja: LoopWords = {
  startFrom: "元にする例",
  examples: {
    saxpy: {
      name: "Saxpy",
      lesson:
        "1要素あたりの計算は乗算と加算が1回ずつで、転送より軽い処理です。データがGPUにあれば勝てますが、往復では転送が利得を食いつぶします。",
    },
    matmul: {
      name: "行列積",
      lesson:
        "計算量はn³、データ量はn²で増えるため、転送はすぐに問題でなくなります。結果の要素ごとに1スレッドが割り当てられ、それぞれが自分の和を求めます。",
    },
    nbody: {
      name: "N体問題",
      lesson:
        "すべての天体が互いに引き合うため、数キロバイトのデータから数百万回の平方根が生じます。天体ごとに1スレッドなので、大きなGPUを使い切るには数千個が必要です。",
    },
    mandelbrot: {
      name: "マンデルブロ集合",
      lesson:
        "転送する入力はなく、各画素は必要な回数だけ反復します。集合の境界付近ではf32とf64の結果が分かれるため、1%までの外れ値を認めています。",
    },
    "black-scholes": {
      name: "ブラック–ショールズ",
      lesson:
        "Saxpyと同じく各要素を1回ずつ処理しますが、対数、平方根、3回の指数関数が転送の元を取る助けになります。内側の補助関数もループと一緒にコンパイルされます。",
    },
    blur: {
      name: "ぼかし",
      lesson:
        "各画素は1回転送され、49回読まれます。その場で書き換えると各画素が隣の結果を待つことになるため、結果は別の配列に書きます。",
    },
    histogram: {
      name: "ヒストグラム",
      lesson:
        "多くの反復が同じビンに加算しますが、順序は結果に影響しないため、並列リダクションになります。標本はすべて転送され、戻るのは256個のビンだけです。",
    },
    "running-sum": {
      name: "累積和（拒否される例）",
      lesson:
        "各反復が直前の結果を必要とするため、このループは拒否されます。別のアルゴリズムなら並列に計算でき、ライブラリではdevice.scanがそれに当たります。",
    },
    blank: {
      name: "白紙",
      lesson:
        "型付き配列をループで処理する関数を貼り付けてください。「実行」を押すと入力を作るexportが追加され、編集できます。",
    },
  },
  shared: "共有されたループ",
  foreign:
    "このコードはリンクまたはファイルに含まれていたものです。「実行」を押したときだけ、このページやそのストレージ、Cookieに触れられないワーカーで動きます。",
  edited: (name) => `${name}（編集済み）`,
  reset: "編集を破棄",
  source: "ソース",
  sourceOf: (name) => `${name} のソース`,
  placeholder: "function scale(x, factor) { … }",
  beforeRun: "編集も貼り付けもできます。「実行」を押すと、並列になるループに印が付き、WGSLが表示されます。",
  parallel: "並列",
  ordered: "逐次",
  refused: "ここで停止",
  wgsl: (count) => (count === 1 ? "WGSL" : `WGSL（シェーダー${count}個）`),
  shader: (number) => `シェーダー${number}`,
  picture: (name) => `${name} の結果`,
  noPicture: (reason) => `画像を描けませんでした（${reason}）`,

  wasReset: "編集を破棄しました。エディターで「元に戻す」を行うと復元できます。",
  addedExport: (name) => `${name} のexportを追加しました。入力は推測なので、確認してください。`,
  writeExport: (name) => `${name} のexportを書き直す`,
  tooLong: (size, limit) => `${size}バイトになるため、この編集は行いませんでした。上限は${limit}バイトです。`,
  notKept: {
    full: "ブラウザのストレージがいっぱいのため、編集はページを閉じると失われます。",
    blocked: "このページではブラウザに保存できないため、編集はページを閉じると失われます。",
    newer: "このループの編集は新しいリリースが保存しています。それは残り、今回の編集はページを閉じると失われます。",
  },

  yourLoop: "このループ",
  cannotRun: (what, line, reason) => `${what}は実行できません。${line ? `${line}行目：` : ""}${reason}`,
  imports: "ほかのモジュールをimportできるのは、srcで指定した未編集のモジュールだけです",
  empty: "関数もdefault exportもありません",
  bare: "default exportは、name、run、inputsを持つオブジェクトにしてください",
  renamed: (name) => `exportが実行する ${name} は定義されていません`,
  miscounted: (name, given, taken) => `${name} の引数は${taken}個ですが、inputsは${given}個を返します`,
  noExample: (name, names) => `「${name}」という例はありません。例は ${names} です。`,
  linkDamaged: "このリンクのループは壊れています。リンクが途中で切れている可能性があります。",
  linkTooLarge: (limit) => `このリンクのループは上限の${limit}バイトを超えています。`,
};
