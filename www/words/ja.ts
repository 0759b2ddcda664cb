import type { Words } from "./en.ts";

const keys = (_: number, text: string): string => `${text}個`;

export const ja: Words = {
  job: "処理",
  size: "大きさ",
  keys,
  times: "倍",
  run: "実行",
  cancel: "中止",
  findCrossover: "逆転点を探す",
  invitation: "「実行」を押すとCPUとGPUを競わせ、それぞれの結果を検証します。データはブラウザの外に出ません。",
  heavySize: (memory) => `重い、${memory}`,
  heavy: (memory) => `この大きさには約${memory}のメモリが必要で、数十秒かかることがあります。`,
  sweepCost: (memory) => `逆転点の探索には約20秒かかります。${memory && `メモリは最大${memory}です。`}`,
  joinCost: (memory) =>
    `「実行」でお使いの端末の線を加えます。約20秒かかります。${memory && `メモリは最大${memory}です。`}`,
  capped: (size) => `探索は${size}までです。`,
  squareOnly: "正方行列を使うため、m、n、kは無視します。",

  options: "詳細設定",
  optionNames: {
    seed: "シード",
    keys: "キーの型",
    distribution: "分布",
    m: "m（行）",
    n: "n（列）",
    k: "k（内側）",
    alpha: "alpha",
    beta: "beta",
    transposeA: "Aを転置",
    transposeB: "Bを転置",
    padded: "行にパディング",
  },
  choices: { random: "ランダム", sorted: "整列済み", reversed: "逆順", few: "重複が多い" },
  mistake: (name, text, expected) =>
    `${name}="${text}" は使えません。${expected}を指定してください。既定値を使います。`,
  expected: {
    choice: (choices) => `${choices} のいずれか`,
    whole: (least, most) => `${least}から${most}までの整数`,
    real: (least, most) => `${least}から${most}までの数`,
  },
  tune: "このGPUに合わせて調整",
  forgetTuning: "調整を消去",
  untuned: "カーネルの各構成を数秒かけて試し、最速のものを記憶します。",
  tuned: "このGPU向けに調整したカーネルで実行します。",
  tuningRefused: "記憶していた調整は使えなかったため、消去しました。",

  progress: "進行状況",
  working: "処理中…",
  waiting: "ほかの計測が終わるのを待っています…",
  paused: "タブが非表示の間は一時停止します。",
  measuring: (contender, size) => `${contender}、${size}`,
  cancelled: "中止しました。",
  failures: {
    unsupported: "このブラウザでは実行できません。",
    "invalid-argument": "この設定では実行できません。",
    "too-large": "この端末には大きすぎます。",
    compile: "このGPUでシェーダーをコンパイルできませんでした。",
    "out-of-memory": "メモリが足りません。ここまでの結果は残っています。大きさを下げてください。",
    "device-lost": "GPUとの接続が失われました。ここまでの結果は残っています。「実行」でやり直せます。",
    destroyed: "デバイスが閉じられました。「実行」でやり直せます。",
    "load-failed": "ページの一部を読み込めませんでした。接続を確認し、やり直すか再読み込みしてください。",
    internal: "問題が起きました。ここまでの結果は残っています。「実行」でやり直せます。",
  },
  noGpu: {
    insecure: "WebGPUには安全なコンテキストが必要です。https:// か localhost で開いてください。",
    noApi: "このブラウザにはWebGPUのAPIがありません。",
    noAdapter: "このブラウザはWebGPUに対応していますが、GPUアダプターが見つかりません。",
    unusable: (reason) => `このブラウザはWebGPUに対応していますが、GPUを使えませんでした（${reason}）。`,
    cpuStillRuns: "CPUの計測は行えます。",
    advice: {
      chromium:
        "ブラウザを更新し、設定でグラフィック アクセラレーションを有効にしてください。原因は chrome://gpu で確認できます。",
      chromiumLinux:
        "Linuxでは chrome://flags/#enable-unsafe-webgpu と #enable-vulkan を有効にして、再起動してください。",
      firefox: "Firefoxを更新するか、about:config で dom.webgpu.enabled を有効にしてください。",
      safari: "Safari 26以降に更新するか、機能フラグでWebGPUを有効にしてください。",
    },
  },

  columns: ["方式", "時間の中央値", "処理速度", "最速のCPUとの比", "検証"],
  groups: { cpu: "CPU", gpu: "GPU", ladder: "GPUのアルゴリズム別（常駐）" },
  contenders: {
    "best-cpu": "最速のCPU",
    cpu: "CPU（1コア）",
    "cpu-all-cores": "CPU（全コア）",
    "gpu-cold": "GPU（初回）",
    "gpu-round-trip": "GPU（往復）",
    "gpu-resident": "GPU（常駐）",
    "gpu-bitonic": "バイトニックソート",
    "gpu-radix": "基数ソート",
    "gpu-naive": "素朴なカーネル",
    "gpu-tiled": "タイル化カーネル",
  },
  contenderNotes: {
    "best-cpu": "RustとJavaScriptのうち最速のもの",
    cpu: "Rust（WebAssembly、SIMD）",
    javascript: "ごく普通の書き方",
    "gpu-cold": "デバイス作成とコンパイルを含む",
    "gpu-round-trip": "転送と読み戻しを含む",
    "gpu-resident": "データはGPUに置いたまま、まとめて呼び出し",
  },
  workers: (count) => `同じ処理を${count}個のワーカーで（ブラウザが示すコア数による）`,
  relaxedSimd: "Rust（WebAssembly、Relaxed SIMD）",
  safariCores: "Safariは実際の数によらずコア数を4か8と答えるため、CPUにはまだ余力があるかもしれません。",
  spread: (range, runs) => (runs === 1 ? "1回" : `${range}、${runs}回`),
  correct: "正しい",
  wrong: "誤り",
  skipped: {
    slow: (time) => `省略：1回に約${time}かかる見込みです`,
    "no-gpu": () => "省略：WebGPUのデバイスがありません",
    "too-large": () => "省略：この端末の上限を超えています",
    "no-workers": () => "省略：ブラウザが示すコアはほかにありません",
    failed: (_, reason) => `失敗したため除外しました（${reason}）`,
    unneeded: () => "省略：この大きさでは不要です",
    forbidden: () => "省略：このページのContent-Security-Policyが許可していません",
  },
  gpuSkipped: {
    slow: "この大きさではGPUが遅すぎるため、判定できません。大きさを下げるか、「逆転点を探す」を試してください。",
    "too-large": "この大きさはGPUの上限を超えるため、判定できません。大きさを下げてください。",
    failed: "GPUが応答しなくなりました。「実行」でやり直し、直らなければブラウザを再起動してください。",
  },
  cpuSkipped: (time) =>
    `この大きさではCPUが1回に約${time}かかる見込みのため、省略しました。実測で比べるには、大きさを下げてください。`,
  adapter: "アダプター",
  unnamedAdapter: "ブラウザが名前を示しません",
  makerOnly: (maker) => `${maker}（ブラウザは型番を示しません）`,
  cpuOnly: "GPUなし",
  yourData: "手元のデータ",
  softwareTag: "ソフトウェアアダプター",
  software: "これはソフトウェアアダプターです。CPUがGPUを模倣しているため、この時間は実際のGPUの参考になりません。",
  someWrong: "誤った結果がありました。その時間は比較に使いません。",
  waitFloor: (time) =>
    `この環境では、数を1つ読み戻すだけで${time}かかります。初回と往復の時間はこの待ちを含みますが、これはブラウザとドライバーによるもので、GPUの処理ではありません。`,
  firefoxPolls: "Firefoxは結果を一定の間隔でしか確認しません。このページは確認を早めていますが、待ちの一部は残ります。",
  portable: (reason) =>
    `高速なカーネルがこのGPUでの検査に通らなかったため、最も基本的なカーネルを使っています（${reason}）。`,
  logBars: "棒は対数目盛です。",

  question: "お使いのCPUとGPU、速いのはどちら？",
  briefKey: "「倍」は最速のCPUとの速さの比です。",
  softwareBrief: "ソフトウェアアダプターのため、この時間は実際のGPUの参考になりません。",
  details: "詳しい結果",
  otherSettings: "選択中の設定とは異なる設定で計測した結果です。",
  close: "閉じる",

  modes: { cold: "初回の準備を含めると", "round-trip": "転送と読み戻しを含めると", resident: "データがGPU上にあれば" },
  gpuWon: (mode, ratio) => `${mode}、GPUの速さは最速のCPUの${ratio}です。`,
  cpuWon: (mode, ratio) => `${mode}、CPUの勝ちです。速さはGPUの${ratio}です。`,
  tie: (mode) => `${mode}、GPUとCPUは互角です。差は誤差の範囲内です。`,

  breakdown: "GPUの時間の内訳",
  noBreakdown: (reason) => `GPUの時間の内訳は計測できませんでした（${reason}）。`,
  phases: { compileMs: "準備とコンパイル", uploadMs: "転送", kernelMs: "カーネル", readBackMs: "読み戻し" },
  byTimestamps: "カーネルの時間はGPUのタイムスタンプクエリによります。",
  noTimestamps: "この端末ではタイムスタンプクエリが得られないため、カーネルの時間は常駐時の実時間です。",
  phasesApart: "各部分は別々に計測しています。実際の往復では一部が重なります。",

  ladder: "各カーネルが速い理由とWGSL",
  wgslOf: (name) => `WGSL：${name}`,

  jobs: {
    sort: {
      name: "ソート",
      size: keys,
      sizeAxis: "キーの個数",
      rateUnit: "個/秒",
      plainJavaScript: "JavaScriptのsort()",
      inputs: ["ソートする数値"],
      rungs: {
        "gpu-bitonic": [
          "バイトニック",
          "比較と交換の順序が固定なので、スレッドがデータによって分岐しません。タイルに収まる段は高速なワークグループメモリで処理しますが、それより広い段は毎回配列全体を読み書きします。仕事量は n log² n で増えます。",
        ],
        "gpu-radix": [
          "基数",
          "比較をせず、4回のパスでキーを1バイトずつ数えて、各キーを行き先へ直接移します。先にワークグループメモリでタイルを並べ替えるので、書き込みは長く連続します。仕事量は n に比例するため、配列が長いほど差が開きます。",
        ],
      },
    },
    matmul: {
      name: "行列積",
      size: (side) => `${side} × ${side}`,
      sizeAxis: "行列の一辺",
      rateUnit: "FLOP/s",
      plainJavaScript: "JavaScriptのループ",
      inputs: ["行列A", "行列B"],
      rungs: {
        "gpu-naive": [
          "素朴",
          "1つのスレッドが1つの要素を受け持ち、行と列を丸ごとデバイスメモリから読みます。積和1回につき読み込みが2回あるため、演算器はほとんど待っています。",
        ],
        "gpu-tiled": [
          "タイル化",
          "各行列の正方形の一部をワークグループメモリに写し、全スレッドで共有します。デバイスメモリから読んだ数を何度も使い回せます。今度は、積和1回につき2回読むワークグループメモリが律速になります。",
        ],
        "gpu-resident": [
          "最適化",
          "各スレッドが結果のブロックをレジスタに保持するので、数回のベクトル読み込みで数十回の積和を行えます。計算している間に次のタイルを先読みします。タイルの形は行列とGPUに合わせて選びます。",
        ],
      },
    },
    custom: {
      name: "自分のループ",
      size: (_, text) => `大きさ${text}`,
      sizeAxis: "大きさ",
      plainJavaScript: "CPU（1コア）",
    },
  },
  loopNotes: { "best-cpu": "1コアと全コアのうち速いほう", javascript: "書かれたままの関数" },
  error: "最大の誤差",
  outliers: (share) => `外れ値${share}`,
  allowance: (tolerance, outliers) =>
    `整数は一致し、浮動小数点数は誤差が配列の最大絶対値の${tolerance}倍以内なら正しいとします。${outliers && `外れ値は${outliers}まで認めます。`}`,

  copyMarkdown: "Markdownでコピー",
  downloadJson: "JSONを保存",
  openResults: "結果を開く…",
  copied: "コピーしました。",
  copyByHand: "クリップボードを使えません。ここからコピーしてください：",
  loadingResults: "保存された結果を読み込んでいます…",
  openedFrom: (file) => `${file} を開きました。`,
  fileTooLarge: (file, bytes, limit) =>
    `${file} は${bytes}バイトあり、上限の${limit}バイトを超えるため読み込みませんでした。`,

  ownData: "手元のデータで試す",
};
