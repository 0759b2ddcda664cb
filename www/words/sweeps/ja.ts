import type { SweepWords } from "./en.ts";

export const ja: SweepWords = {
  crossoverTitle: "逆転点",
  yourGpu: "お使いのGPU",
  theGpu: "このGPU",
  crossover: {
    from: (mode, gpu, from) => `${mode}、${gpu}は約${from}から勝ちます。`,
    range: (mode, gpu, from, to) => `${mode}、${gpu}が勝ち始めるのは${from}から${to}の間です。`,
    always: (mode, gpu, from) => `${mode}、${gpu}は計測した最小の${from}から勝ちます。`,
    level: (mode, gpu, from, to) => `${mode}、${gpu}は${from}でCPUと互角になりますが、${to}まで明確には勝ちません。`,
    never: (mode, gpu, _, to) => `${mode}、${gpu}は${to}まで一度も勝ちません。`,
  },
  losesAgain: (size) => `${size}を超えると、再びCPUが上回ります。`,
  estimatedFrom: (size) => `${size}以上ではCPUが遅すぎて実行していないため、その時間は推定値です。`,
  noFurther: {
    slow: "それより大きいと、GPUが遅すぎて実行していません。",
    "too-large": "それより大きいと、配列がGPUの上限を超えます。",
    cpu: "それより大きいとCPUが遅すぎて実行していないため、そこではGPUが勝つ可能性があります。",
  },
  cutShort: {
    unfinished: (size) => `この探索は${size}まで進んだところで中断されました。結果は大まかなものです。`,
    slow: (size) => `探索は${size}で止めました。これより大きいと、検証に使う元の関数の実行に時間がかかりすぎます。`,
    memoryBrief: (size) => `端末のメモリを考慮して、${size}で止めました。`,
    memory: (size) =>
      `この探索は${size}で止めました。スマートフォンやメモリの少ない端末では、これより大きいとタブが落ちるおそれがあります。`,
  },
  leftOut: (contenders, size, reason) => `${contenders}：${size}で失敗し（${reason}）、その後は実行していません。`,
  chartAsTable: "グラフを表で見る",
  notRun: "省略",
  failed: "失敗",
  estimate: (time) => `${time}（推定）`,
  lineStyles: ["実線", "破線", "点線", "一点鎖線", "長い破線", "まばらな点線", "短い破線", "二点鎖線"],
  chartLabel: "大きさに対する時間の両対数グラフです。同じ数値は「グラフを表で見る」にあります。",
  thisDevice: "この端末",
  name: "名前",
  remove: "削除",
  removeNamed: (name) => `${name}を削除`,
  whoseAnswers: "結論を表示する探索",
  measuring: "計測中です。結論は探索が終わると表示されます。",
  madeWay: (name, limit) => `保持できる探索は${limit}件までのため、新しい探索の代わりに「${name}」を削除しました。`,

  otherVersion: (file, version) => `${file} はバージョン${version}です。このページが読めるのはバージョン1と2です。`,
  badResults: (file, path) =>
    `${file} はこのページの結果ファイルではありません。「${path}」がないか、正しくありません。`,
  tooManySweeps: (file, count, limit) =>
    `${file} を開くと探索が${count}件になり、上限の${limit}件を超えるため開きませんでした。先にいくつか削除してください。`,
  alreadyShown: (count) => `そのうち${count}件の探索は、すでにグラフにあります。`,
  nothingSaved: (file) => `${file} には結果が入っていません。`,
  notServed: (file, status) => `${file} を読み込めませんでした。サーバーの応答は${status}です。`,
  notReached: (file, reason) => `${file} を読み込めませんでした（${reason}）。`,
  needsCors: "別のオリジンに置く場合は、Access-Control-Allow-Origin ヘッダーが必要です。",
  endless: (file, limit) => `${file} は上限の${limit}バイトを超えるため、読み込みませんでした。`,
};
