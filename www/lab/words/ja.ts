import type { Words } from "./en.ts";

const count = (value: number): string => value.toLocaleString("ja");

export const ja: Words = {
  code: "ja",
  labels: {
    title: "カーネルラボ",
    home: "CPU 対 GPU",
    otherLanguage: "English",
    intro:
      "シェーダーやそれを動かすスクリプトを編集して、手元の GPU で実行できます。編集内容はこのブラウザーに残ります。",
    examples: "サンプル",
    code: "コード",
    output: "出力",
    results: "スクリプトの表示",
    run: "実行",
    runKeys: "エディターでは Ctrl+Enter",
    stop: "停止",
    withoutWebGpu: "WebGPU を使わない",
    download: "ダウンロード",
    open: "開く…",
    reset: "編集をすべて取り消す",
    kept: "編集内容はこのブラウザーに保存されています。",
    given: "スクリプトで使えるもの",
    givenHelp:
      "main.js はモジュールで、トップレベルで await を使えます。以下はグローバルに使えます。関数をデフォルトエクスポートすると、最後の 2 つ以外を渡して呼び出します。ワーカーで動くため、document はありません。",
    docs: "ドキュメント（英語）",
    docsHelp: "掲載されている例は、「白紙」に貼り付けるとそのまま動きます。",
    docsLab: "ラボ",
    docsApi: "API",
    docsKernels: "カスタムカーネル",
    docsGraphs: "タスクグラフ",
    docsLimits: "制限とエラー",
  },
  examples: {
    packed: {
      title: "GLSL の行列積",
      summary: "ブラウザー内で変換した GLSL のコンピュートシェーダーで、パック形式の 2 つの行列を掛け合わせます。",
    },
    heat: {
      title: "熱拡散",
      summary:
        "各反復の出力が次の反復の入力になります。WebGPU がないときは、フラグメントシェーダーを WebGL で実行します。",
    },
    graph: {
      title: "タスクグラフ",
      summary: "512×512 の行列積を一度だけ計画し、5 回実行します。コンパイルと入力の転送は初回だけです。",
    },
    depth: {
      title: "深度ソート",
      summary: "フレームごとにカーネルで深度を計算し、ホストを経由せずに argsort で並べ替えます。",
    },
    small: {
      title: "10 個の小さなタスク",
      summary:
        "小さな処理では、計算より待ち時間のほうが長くなります。10 回呼び出すと 10 回待ちますが、プランにまとめれば 1 回で済みます。",
    },
    blank: {
      title: "白紙",
      summary:
        "main.js を一から書くか、ドキュメントの例を貼り付けてください。2 つのシェーダーファイルは必要に応じて使えます。",
    },
  },
  given: {
    device: "開いた状態のデバイス。sort、matmul、kernel、plan、upload などを持ちます。",
    files: "各ファイルの内容。名前で取り出します。",
    log: "値、またはタイトル付きの本文を表示します。console.log もここに表示されます。",
    canvas: "正方形のキャンバスを表示し、その 2D コンテキストを返します。",
    nextFrame: "次のフレームまで待ちます。",
    TaskGraph: "device.plan に渡す、転送とタスクのグラフを組み立てます。",
    showProfiles: "plan.execute() の結果の配列を、表と棒グラフで表示します。",
    openDevice: "別のデバイスを開きます。",
    imports: "ライブラリがエクスポートするものすべて。",
  },

  notRun: "準備ができたら「実行」を押してください。",
  editedNotRun: "編集したコードは自動では実行されません。「実行」を押してください。",
  running: "実行中…",
  stillRunning: "実行中… スクリプト本体は終わりましたが、タイマーや呼び出しが続いています。",
  stopped: "停止しました。",
  failed: "失敗しました。",
  finishedOn: (adapter, isSoftware) =>
    `${adapter} で完了しました。${isSoftware ? "ソフトウェアアダプターのため、時間は GPU の性能を表しません。" : ""}`,
  finishedWithoutWebGpu: (reason) => `WebGPU を使わずに完了しました${reason ? `（${reason}）` : ""}。`,
  shadersInUse: (names) => `使用中のシェーダー: ${names.join("、")}`,
  madeByScript: "スクリプトが生成したもの",
  unused: (name) => `前回の実行では ${name} は使われていません。`,
  omitted: (lines) => `… ${count(lines)} 件を省略 …`,

  profiles: "各回のプロファイル（ミリ秒）",
  columns: {
    run: "回",
    compileMs: "コンパイル",
    copyInMs: "転送",
    kernelMs: "カーネル",
    copyOutMs: "読み戻し",
    totalMs: "合計",
    bytesIn: "入力バイト",
    bytesOut: "出力バイト",
  },
  nthRun: (run) => `${run} 回目`,
  noTimestamps: "この GPU にはタイムスタンプクエリがないため、カーネルの時間は読み戻しに含まれます。",

  undone: "元の内容に戻しました。",
  opened: (name) => `${name} を開きました。実行する前に内容を確認してください。`,
  restored: "復元しました。",
  changedElsewhere: "これらのファイルは別のタブで変更されました。",
  conflict: "別のタブでもこれらのファイルが変更されました。その内容は下の「控え」にあります。",
  storedUnreadable: (why) => `保存された編集内容を読み込めません（${why}）。データは下の「控え」にあります。`,
  bringBack: "編集内容を復元",
  copies: (copies) => `控え（${copies} 件）`,
  restore: "復元",
  download: "ダウンロード",
  discard: "削除",
  unsaved: {
    full: (titles) =>
      `ブラウザーの保存領域がいっぱいのため、「${titles}」の編集内容はタブを閉じると失われます。ダウンロードするか、控えを削除してください。`,
    blocked: (titles) =>
      `ブラウザーの保存領域を使えないため、「${titles}」の編集内容はタブを閉じると失われます。ダウンロードしてください。`,
  },
  tooLong: (bytes, most) =>
    `この変更は行えません。ファイル全体が ${count(bytes)} バイトになり、上限の ${count(most)} バイトを超えます。`,
  notOpened: (name, why) => `${name} を開けませんでした（${why}）。何も変更されていません。`,
  unreadable: {
    tooLarge: (bytes, most) => `${count(bytes)} バイトあり、上限は ${count(most)} バイトです`,
    notUtf8: "UTF-8 のテキストとして読めません",
    notJson: "壊れているか、「ダウンロード」で保存した JSON ではありません",
    otherFormat: (format) => `"format" が "${format}" ではありません`,
    otherVersion: (version, known) => `バージョンが ${version} で、このラボが読めるのはバージョン ${known} です`,
    lacks: (name) => `"${name}" がありません`,
    files: (files, most) => `ファイルが ${count(files)} 個あり、上限は ${most} 個です`,
    name: (name) => `${name} は、英数字・ドット・ハイフン 64 文字以内の拡張子付きファイル名ではありません`,
    notText: (name) => `"${name}" がテキストではありません`,
  },
};
