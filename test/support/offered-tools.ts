// Reads, from a request to the scripted model, which tools a CLI offers.

function namesIn(tools = [], namespace = ''): string[] {
  return tools.flatMap((each) =>
    each.type === 'namespace'
      ? namesIn(each.tools, each.name === 'functions' ? '' : `${each.name}/`)
      : `${namespace}${each.name ?? each.function?.name ?? each.custom?.name ?? each.type}`,
  );
}

/** Those with a schema, and those that are only named until the model looks them up. Codex names only their namespaces. */
export function offeredTools(body): string[] {
  const messages = body.messages ?? body.input;
  const words = JSON.stringify(messages);
  const deferred = /deferred tools are now available.*?\\n(.*?)\\n\\n/.exec(words)?.[1].split('\\n') ?? [];
  const namespaces = /Deferred tool namespaces:(.*?)<\/tools>/.exec(words)?.[1].match(/(?<=\\n- )\w+/g) ?? [];
  return [
    ...namesIn(body.tools),
    ...messages.flatMap((message) => namesIn(message.tools)),
    ...deferred,
    ...namespaces.map((name) => `${name}/*`),
  ];
}
