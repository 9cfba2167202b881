// ESLint rules for the direction of imports. Unlike the usual plugins', these count imports of types too.
import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** @typedef {import('eslint').Rule.RuleContext} Context */
/** @typedef {import('eslint').Rule.RuleModule} RuleModule */

/** @type {Map<string, { modified: number, targets: string[] }>} */
const importCache = new Map();

/**
 * The project's files that a text imports, with where it names each.
 * @param {string} file
 * @param {string} text
 */
function importsIn(file, text) {
  return ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(file), fileName), pos }));
}

/** @param {string} file */
function importsOnDisk(file) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  const cached = importCache.get(file);
  if (cached?.modified === stats.mtimeMs) return cached.targets;
  const targets = importsIn(file, readFileSync(file, 'utf8')).map(({ target }) => target);
  importCache.set(file, { modified: stats.mtimeMs, targets });
  return targets;
}

/**
 * The shortest chain of imports from one file to another, if there is one.
 * @param {string} from
 * @param {string} to
 */
function chainOfImports(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    for (const next of importsOnDisk(file)) if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
  return undefined;
}

/**
 * A rule that reports each import for which `faultOf` has a message.
 * @param {(context: Context, target: string, nameOf: (file: string) => string) => string | undefined} faultOf
 * @returns {RuleModule}
 */
function importRule(faultOf) {
  return {
    meta: { type: 'problem', schema: false },
    create: (context) => ({
      Program() {
        const nameOf = (/** @type {string} */ file) => relative(context.cwd, file).replaceAll(sep, '/');
        for (const { target, pos } of importsIn(context.filename, context.sourceCode.text)) {
          const message = faultOf(context, target, nameOf);
          if (message) context.report({ message, loc: context.sourceCode.getLocFromIndex(pos) });
        }
      },
    }),
  };
}

/** Its option lists the layers from the top. A file belongs to the longest entry that its path starts with. */
const layers = importRule(({ filename, options }, target, nameOf) => {
  const order = /** @type {string[]} */ (options[0]);
  const layerOf = (/** @type {string} */ file) =>
    order.filter((layer) => nameOf(file).startsWith(layer)).sort((a, b) => b.length - a.length)[0];
  const own = layerOf(filename);
  const other = layerOf(target);
  if (!own || !other) return `${nameOf(own ? target : filename)} is in no layer. Add its folder in eslint.config.js.`;
  if (order.indexOf(other) >= order.indexOf(own)) return undefined;
  return `${own} may not import ${other}, which is above it. Take an interface as an argument instead.`;
});

const noCycle = importRule(({ filename }, target, nameOf) => {
  const chain = chainOfImports(target, filename);
  return chain && `This import makes a cycle: ${[filename, ...chain].map(nameOf).join(' → ')}`;
});

export default { rules: { layers, 'no-cycle': noCycle } };
