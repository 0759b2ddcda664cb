// An ONNX model of one MatMul with fixed shapes. The numbers are the fields of onnx.proto.

import protobuf from "protobufjs/minimal.js";
import type { Floats } from "../page/inputs.ts";
import type { Product } from "../work.ts";

type Field = [id: number, value: number | string | Uint8Array];

const FLOAT = 1;
const IR_VERSION = 8;
const OPSET = 17;

function message(...fields: Field[]): Uint8Array {
  const writer = protobuf.Writer.create();
  for (const [id, value] of fields) {
    if (typeof value === "number") writer.uint32(id << 3).uint32(value);
    else if (typeof value === "string") writer.uint32((id << 3) | 2).string(value);
    else writer.uint32((id << 3) | 2).bytes(value);
  }
  return writer.finish();
}

function matrixInfo(name: string, rows: number, cols: number): Uint8Array {
  const shape = message([1, message([1, rows])], [1, message([1, cols])]);
  const tensorType = message([1, FLOAT], [2, shape]);
  return message([1, name], [2, message([1, tensorType])]);
}

function constant(name: string, rows: number, cols: number, values: Floats): Uint8Array {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  return message([1, rows], [1, cols], [2, FLOAT], [8, name], [9, bytes]);
}

/** Its inputs are `a` and `b`, and its output is `c`. Given `weights`, `b` is that constant instead. */
export function matMulModel({ m, n, k }: Product, weights?: Floats): Uint8Array {
  const node = message([1, "a"], [1, "b"], [2, "c"], [4, "MatMul"]);
  const graph = message(
    [1, node],
    [2, "product"],
    [11, matrixInfo("a", m, k)],
    weights ? [5, constant("b", k, n, weights)] : [11, matrixInfo("b", k, n)],
    [12, matrixInfo("c", m, n)],
  );
  return message([1, IR_VERSION], [7, graph], [8, message([2, OPSET])]);
}
