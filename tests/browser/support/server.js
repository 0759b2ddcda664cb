import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { root } from "../../../scripts/shell.js";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves the repository on loopback, so the built page is at the sub-path /dist/, and an empty page at /.
 * `routes` overrides paths with `{ body, status, headers }`, and may be changed later; `headers` go with every file.
 * A route with `stalls` sends half of its file, and then nothing.
 * `requests` lists the paths asked for.
 */
export async function serve({ routes = {}, headers = {} } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(pathname);
    const file = pathname.endsWith("/") ? `${pathname}index.html` : pathname;
    const route = routes[pathname] ?? (pathname === "/" ? { body: "<!doctype html><title>Test</title><body>" } : {});
    const body = route.body ?? (await readFile(join(root, file)).catch(() => null));
    response.writeHead(route.status ?? (body === null ? 404 : 200), {
      "Content-Type": TYPES[extname(file)] ?? "application/octet-stream",
      "Cache-Control": "no-store",
      ...headers,
      ...route.headers,
    });
    if (route.stalls) response.write(body.subarray(0, body.length / 2));
    else response.end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
