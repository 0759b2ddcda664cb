import type { en } from "./en.ts";

export const ja: typeof en = {
  help: (limit) =>
    `数値を貼り付けるか、${limit}までのテキストまたはNumPyの .npy ファイルをドロップしてください。データはブラウザの外に出ません。`,
  chooseFile: "ファイルを選ぶ…",
  pasted: "貼り付けたテキスト",
  mark: "小数点",
  marks: { auto: "自動判定", point: "ピリオド：1.5", comma: "コンマ：1,5" },
  column: "列",
  allColumns: "すべてを1つのリストに",
  read: "読み取り結果",
  race: "このデータで実行",
  result: "結果",
  download: (extension) => `${extension} で保存`,
  mismatch: (a, cols, b, rows) => `${a}は${cols}列、${b}は${rows}行です。この2つは等しくなければなりません。`,
  example: "例",
  usingFile: (name) => `入力欄のテキストではなく、${name} を使います。`,
  useText: "入力欄のテキストを使う",
  fileNotUsed: (name) => `${name} は使いませんでした。ほかは元のままです。`,
  wideKeys: "32ビットでは値が変わるため、64ビットの数としてソートします。",
  otherReadings: (count) => `このテキストには、ほかに${count}通りの読み方があります`,
  useReading: "この読み方にする",
  separators: {
    nothing: "1行に1つの数",
    space: "空白区切り",
    comma: "コンマ区切り",
    commaAndSpace: "コンマと空白で区切る",
    semicolon: "セミコロン区切り",
    tab: "タブ区切り",
    bar: "縦線区切り",
  },
  withMark: { point: "小数点はピリオド", comma: "小数点はコンマ" },
  header: (isHeader) => (isHeader ? "先頭の行は見出し" : "先頭の行はデータ"),
  index: (isIndex) => (isIndex ? "1列は行ラベル" : "行ラベルの列なし"),
  scope: {
    sort: () => "サイズとキーの型はデータから決まります。分布の設定は適用されません。",
    matmul: (formula) =>
      `詳細設定のalphaと転置を適用して、${formula} を計算します。行数と列数はデータから決まります。betaと行のパディングは適用されません。`,
  },
  noResult: "このデータでは、検証済みの結果が得られませんでした。",
  remarks: {
    rounded: ({ count, example, bits }) =>
      `精度が落ちます。${example} など${count}個の数を${bits}ビット浮動小数点数に丸めました。`,
    heading: ({ line }) => `数値は${line}行目から始まります。それより上は見出しとして扱いました。`,
    total: ({ line }) => `${line}行目は合計の行なので除きました。`,
    emptyCells: ({ count }) => `空のセルを${count}個除きました。`,
    linesLeftOut: ({ count, line, text }) =>
      `${line}行目の「${text}」${count > 1 ? `など、数字を含む${count}行` : ""}は、見出しまたは注記として除きました。`,
    textColumn: ({ column, text }) => `${column}列目は「${text}」などの文字列なので除きました。`,
    indexColumn: ({ column }) => `${column}列目は行ラベルとして除きました。`,
    respelled: ({ line, text, number }) =>
      `${line}行目の「${text}」は ${number} として読みました。同じ書式のものも同様です。`,
    noNumbers: () => "数値がありません。",
    notText: () => "テキストでも .npy でもありません。表計算のファイルはCSVで保存してください。",
    pickColumn: ({ columns }) => `数値の列が${columns.length}列あります。1列、またはすべてを選んでください。`,
    notANumber: ({ line, column, text }) =>
      `${line}行目、${column}列目の「${text}」は、ほかと同じ書式の数として読めません。`,
    emptyCell: ({ line, column }) => `${line}行目、${column}列目が空です。行列にはすべての要素が必要です。`,
    ragged: ({ line, found, expected }) => `${line}行目のセルは${found}個ですが、ほかの行は${expected}個です。`,
    ambiguous: () => "このテキストには複数の読み方があります。意図したものを選んでください。",
    mixedSigns: ({ line, text, other }) =>
      `${line}行目の「${text}」は「${other}」と単位が違います。単位をそろえてください。`,
    truncated: ({ line }) => `${line}行目で数値の表示が省略されています。配列全体をCSVか .npy で保存してください。`,
    openQuote: ({ line }) => `${line}行目の引用符が閉じていないため、下の行を読めません。`,
    brackets: ({ line }) => `${line}行目で括弧の対応が取れていないか、リストや行列の形になっていません。`,
    tightComma: ({ line, text }) =>
      `${line}行目の「${text}」は、コンマが区切りにも使われているため、1つの数か複数の数か決められません。桁区切りを使わず、小数点はピリオドで書いてください。`,
    tooMany: ({ count, limit }) => `数値が${count}個あり、上限の${limit}個を超えています。`,
    npyDamaged: () => "この .npy ファイルは途中で切れているか、壊れています。",
    npyType: ({ text }) => `この配列の型は ${text} です。浮動小数点数、整数、真偽値のいずれかで保存してください。`,
    dimensions: ({ count }) => `この配列には長さが2以上の次元が${count}個あります。上限は2個です。`,
  },
};
