// Enough of GraphQL to answer `gh`, which refuses an answer that has fields it did not ask for.

const TOKEN = /\.\.\.|"(?:[^"\\]|\\.)*"|\$?[\w-]+|[{}()[\]:]/g;

function parse(source: string, variables) {
  const tokens = [...source.match(TOKEN)];
  const take = (token: string) => tokens[0] === token && !!tokens.shift();
  function until(end: string, read: () => unknown) {
    const all = [];
    while (!take(end)) {
      if (tokens.length === 0) throw new Error(`The query lacks a ${end}`);
      all.push(read());
    }
    return all;
  }
  const pairs = (end: string) => Object.fromEntries(until(end, () => [tokens.shift(), take(':') && value()]));
  function value() {
    if (take('{')) return pairs('}');
    if (take('[')) return until(']', value);
    const token = tokens.shift();
    if (token.startsWith('$')) return variables[token.slice(1)];
    return /^("|\d|true$|false$|null$)/.test(token) ? JSON.parse(token) : token;
  }
  const selections = () => (take('{') ? until('}', selection) : undefined);
  function selection() {
    if (take('...')) return take('on') ? { on: tokens.shift(), fields: selections() } : { fragment: tokens.shift() };
    const alias = tokens.shift();
    const name = take(':') ? tokens.shift() : alias;
    return { alias, name, args: take('(') ? pairs(')') : {}, fields: selections() };
  }
  const definitions = {};
  while (tokens.length > 0) {
    const [kind, name] = tokens.splice(0, tokens.indexOf('{'));
    definitions[kind === 'fragment' ? name : 'operation'] = selections();
  }
  return definitions;
}

/** Picks what the query selects from `root`. A field that is a function is called with the field's arguments. */
export function execute(root: object, query: string, variables = {}) {
  const definitions = parse(query, variables);
  function pick(from, selections) {
    if (from === undefined || from === null || !selections) return from ?? null;
    if (Array.isArray(from)) return from.map((each) => pick(each, selections));
    const picked = {};
    for (const { alias, name, args, fields, on, fragment } of selections) {
      if (fragment) Object.assign(picked, pick(from, definitions[fragment]));
      else if (on) Object.assign(picked, (from.__typename ?? on) === on ? pick(from, fields) : {});
      else picked[alias] = pick(typeof from[name] === 'function' ? from[name](args) : from[name], fields);
    }
    return picked;
  }
  return pick(root, definitions['operation']);
}
