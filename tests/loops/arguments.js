// A call's arguments as JSON, with the overlaps of their arrays. The page imports this too.

export const TYPES = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

export const numberText = (number) => (Object.is(number, -0) ? "-0" : String(number));

/** `shapes` are the compiler's ArgumentShapes, and `memories` the words of their buffers. */
export function pack(args) {
  const buffers = [...new Set(args.flatMap((argument) => argument.buffer ?? []))];
  const shapes = args.map((argument) =>
    typeof argument === "number"
      ? { number: numberText(argument) }
      : {
          type: Object.keys(TYPES).find((type) => argument instanceof TYPES[type]),
          length: argument.length,
          memory: buffers.indexOf(argument.buffer),
          offset: argument.byteOffset / 4,
        },
  );
  return { shapes, memories: buffers.map((buffer) => [...new Uint32Array(buffer)]) };
}

/** Equal shapes give one array, as when a caller passes it twice. */
export function unpack({ shapes, memories }) {
  const buffers = memories.map((words) => Uint32Array.from(words).buffer);
  const arrays = {};
  return shapes.map((shape) => {
    if ("number" in shape) return Number(shape.number);
    const key = JSON.stringify(shape);
    arrays[key] ??= new TYPES[shape.type](buffers[shape.memory], shape.offset * 4, shape.length);
    return arrays[key];
  });
}

export const copyArguments = (args) => unpack(pack(args));

export function describeArguments(args, shown = 24) {
  return args.map((argument, place) => {
    if (typeof argument === "number") return numberText(argument);
    const values = [...argument.subarray(0, shown)].map(numberText).join(", ");
    const rest = argument.length > shown ? `, … ${argument.length} in all` : "";
    const first = args.findIndex((other) => other.buffer === argument.buffer);
    const overlap =
      first < place ? `, from element ${(argument.byteOffset - args[first].byteOffset) / 4} of #${first}` : "";
    return `${argument.constructor.name} [${values}${rest}]${overlap}`;
  });
}
