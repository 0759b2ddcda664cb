import type { en } from "./en.ts";

export const ja: typeof en = {
  help: (limit) =>
    `数値を貼り付けるか、${limit}までのテキストまたはNumPyの .npy ファイルをドロップしてください。データはブラウザの外に出ません。`,
  chooseFile: "ファイルを選ぶ…",
  pasted: "貼り付けたテキスト",
  mark: "小数点",
  marks: { auto: "自動判定", point: "ピリオド：1.5", comma: "コンマ：1,5" },
  column: "列",
  read: "読み取り結果",
  race: "このデータで実行",
  result: "結果",
  download: (extension) => `${extension} で保存`,
  mismatch: (cols, rows) => `Aは${cols}列、Bは${rows}行です。この2つは等しくなければなりません。`,
  noResult: "このデータでは、検証済みの結果が得られませんでした。",
  remarks: {
    rounded: ({ count, example }) =>
      `精度が落ちます。${example} など${count}個の数を32ビット浮動小数点数に丸めました。`,
    heading: ({ line }) => `数値は${line}行目から始まります。それより上は見出しとして扱いました。`,
    total: ({ line }) => `${line}行目は合計の行なので除きました。`,
    emptyCells: ({ count }) => `空のセルを${count}個除きました。`,
    textColumn: ({ column }) => `${column}列目は文字列なので除きました。`,
    commasSeparate: ({ line, text }) =>
      `${line}行目の「${text}」は2列として読みました。1つの数であれば、小数点をコンマにしてください。`,
    noNumbers: () => "数値がありません。",
    notText: () => "テキストでも .npy でもありません。表計算のファイルはCSVで保存してください。",
    pickColumn: ({ columns }) => `数値の列が${columns.length}列あります。1つ選んでください。`,
    notANumber: ({ line, column, text }) =>
      `${line}行目、${column}列目の「${text}」は、ほかと同じ書式の数として読めません。`,
    emptyCell: ({ line, column }) => `${line}行目、${column}列目が空です。行列にはすべての要素が必要です。`,
    ragged: ({ line, found, expected }) => `${line}行目のセルは${found}個ですが、ほかの行は${expected}個です。`,
    ambiguousMark: ({ line, text }) =>
      `${line}行目の「${text}」は、小数点がピリオドかコンマかで意味が変わります。小数点を選んでください。`,
    tooMany: ({ count, limit }) => `数値が${count}個あり、上限の${limit}個を超えています。`,
    npyDamaged: () => "この .npy ファイルは途中で切れているか、壊れています。",
    npyType: ({ text }) => `この配列の型は ${text} です。float32、float64、整数のいずれかで保存してください。`,
    npyDimensions: ({ count }) => `この配列は${count}次元です。上限は2次元です。`,
  },
};
