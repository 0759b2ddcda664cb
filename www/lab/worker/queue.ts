// Work that has been submitted outlives its worker. So a long queue waits here, where Stop drops it, and the GPU gets
// it a few submissions at a time. Whatever must keep its place among them waits too.

/** How much work the GPU should hold. */
const ROUND_MS = 200;
/** Submissions a round: for a shader whose speed is unknown, and at most. */
const [FIRST_ALLOWANCE, MOST_ALLOWANCE] = [4, 32];

/** Runs work that times the GPU, and keeps its own queue short, with nothing held back. */
export type Unpaced = <T>(work: () => Promise<T>) => Promise<T>;

/** Gives a method to `replacement`, with the original call as a function of its arguments. */
function replace<T extends object>(
  prototype: T,
  name: keyof T,
  replacement: (original: (args: unknown[]) => unknown, args: unknown[], owner: T) => unknown,
): void {
  const method = prototype[name] as (...args: unknown[]) => unknown;
  Reflect.set(prototype, name, function (this: T, ...args: unknown[]) {
    return replacement((passed) => method.apply(this, passed), args, this);
  });
}

/** After a round that began at `start`. */
function nextAllowance(allowance: number, start: number): number {
  const fitting = Math.floor((allowance * ROUND_MS) / (performance.now() - start + 1));
  return Math.max(1, Math.min(fitting, 2 * allowance, MOST_ALLOWANCE));
}

/** WebGL can be waited for on the spot, by reading a pixel. */
export function paceWebGl(): void {
  if (!("WebGL2RenderingContext" in globalThis)) return;
  let [flushes, allowance, start] = [0, FIRST_ALLOWANCE, 0];
  replace(WebGL2RenderingContext.prototype, "flush", (original, args, gl) => {
    original(args);
    if (flushes++ === 0) start = performance.now();
    if (flushes < allowance) return;
    const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
    [flushes, allowance] = [0, nextAllowance(allowance, start)];
  });
}

export function paceWebGpu(): Unpaced {
  if (!("gpu" in navigator)) return (work) => work();
  const { onSubmittedWorkDone } = GPUQueue.prototype;
  const busyQueues = new Set<GPUQueue>();
  let backlog: { act(): void; isSubmission: boolean }[] = [];
  let [released, submitted, finished, allowance, exemptions] = [0, 0, 0, FIRST_ALLOWANCE, 0];

  const isFull = (): boolean => exemptions === 0 && submitted - finished >= allowance;

  function release(): void {
    while (released < backlog.length && !(backlog[released].isSubmission && isFull())) {
      try {
        backlog[released++].act();
      } catch (thrown) {
        reportError(thrown);
      }
    }
    if (released > backlog.length / 2 || released === backlog.length)
      [backlog, released] = [backlog.slice(released), 0];
  }

  async function drain(): Promise<void> {
    while (backlog.length > 0) {
      const [start, queues, awaited] = [performance.now(), [...busyQueues], submitted];
      busyQueues.clear();
      await Promise.allSettled(queues.map((queue) => onSubmittedWorkDone.call(queue)));
      finished = Math.max(finished, awaited);
      allowance = nextAllowance(allowance, start);
      release();
    }
  }

  function inTurn(act: () => void, isSubmission = false): void {
    if (backlog.length === 0 && !(isSubmission && isFull())) act();
    else if (backlog.push({ act, isSubmission }) === 1) drain();
  }

  /** A wait that ends shows that the work before it is done, at no further cost. */
  const wait = (original: (args: unknown[]) => unknown, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) =>
      inTurn(() => {
        const awaited = submitted;
        (original(args) as Promise<unknown>).then((value) => {
          finished = Math.max(finished, awaited);
          resolve(value);
        }, reject);
      }),
    );

  replace(GPUQueue.prototype, "submit", (original, [commands], queue) => {
    const list = [...(commands as Iterable<GPUCommandBuffer>)];
    // The library submits nothing, to make the browser look for finished work.
    if (list.length === 0) return original([list]);
    return inTurn(() => {
      original([list]);
      busyQueues.add(queue);
      submitted++;
    }, true);
  });
  replace(GPUQueue.prototype, "writeBuffer", (original, args) => {
    if (backlog.length === 0) return original(args);
    const data = args[2] as Uint8Array | DataView;
    const held = args.with(2, "slice" in data ? data.slice(0) : structuredClone(data));
    return inTurn(() => original(held));
  });
  replace(GPUQueue.prototype, "onSubmittedWorkDone", wait);
  replace(GPUBuffer.prototype, "mapAsync", wait);
  for (const { prototype } of [GPUBuffer, GPUQuerySet]) {
    replace(prototype, "destroy", (original, args) => inTurn(() => original(args)));
  }
  replace(GPUDevice.prototype, "createComputePipeline", (original, args) => {
    allowance = Math.min(allowance, FIRST_ALLOWANCE);
    return original(args);
  });

  function exempt(): void {
    exemptions++;
    release();
  }
  // A script that renders needs its submissions when it makes them.
  const exemptForGood = (original: (args: unknown[]) => unknown, args: unknown[]): unknown => {
    exempt();
    return original(args);
  };
  replace(GPUDevice.prototype, "createTexture", exemptForGood);
  replace(GPUCanvasContext.prototype, "getCurrentTexture", exemptForGood);

  return (work) => {
    exempt();
    return work().finally(() => exemptions--);
  };
}
