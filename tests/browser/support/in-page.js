/** Runs `body(tools, argument)` in a new page. `tools` has the exports of library.js, `shaders`, and an open `device`. */
export async function inPage(session, t, body, argument = null) {
  const page = await session.open(t);
  return page.evaluate(`(async () => {
    const tools = await import("/tests/browser/support/library.js");
    const shaders = await import("/tests/browser/support/shaders.js");
    const device = await tools.lib.openDevice();
    return (${body})({ ...tools, shaders, device }, ${JSON.stringify(argument)});
  })()`);
}
