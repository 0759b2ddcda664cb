import { lazyServer } from "../bare-wasm.ts";
import { CrossoverError } from "../error.ts";
import type { Reply, Request, Requests } from "./protocol.ts";

/** Throws the compiler's refusal as a CrossoverError. */
export type Compiler = <Ask extends keyof Requests>(request: Request<Ask>) => Requests[Ask]["answer"];

const loadServer = lazyServer("gpu-crossover-loops_bg.wasm");

/** For a caller that must have its answers at once. */
export async function loadCompiler(): Promise<Compiler> {
  const serve = await loadServer();
  return <Ask extends keyof Requests>(request: Request<Ask>) => {
    const bytes = serve(
      new TextEncoder().encode(JSON.stringify({ ...request, source: request.source.toWellFormed() })),
    );
    if (!bytes) {
      throw new CrossoverError(
        "compile",
        "the compiler stopped on this source, which may be nested past the limit of 200 levels",
      );
    }
    const reply: Reply<Ask> = JSON.parse(new TextDecoder().decode(bytes));
    if ("refusal" in reply) throw new CrossoverError(reply.refusal.code, reply.refusal.message);
    return reply.answer;
  };
}

/** Fetches the compiler on first use. */
export async function ask<Ask extends keyof Requests>(request: Request<Ask>): Promise<Requests[Ask]["answer"]> {
  return (await loadCompiler())(request);
}
