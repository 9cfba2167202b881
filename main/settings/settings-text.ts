import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  createScanner,
} from 'jsonc-parser';
import { type Settings, settingsSchema } from '../../shared/settings.ts';
import { adopt } from './misplaced-lists.ts';
import { unknownKeysIn } from './unknown-keys.ts';

export type ParsedSettings =
  { ok: true; values: Settings; unknownKeys: string[] } | { ok: false; line: number; fault: string };

const SYNTAX_FAULTS: Record<string, string> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing',
  ValueExpected: 'a value is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  UnexpectedEndOfString: 'a closing quote is missing',
  UnexpectedEndOfComment: 'a comment is not closed',
  InvalidEscapeCharacter: 'a backslash must be doubled, or written as /',
  InvalidUnicode: 'a backslash must be doubled, or written as /',
  InvalidSymbol: 'names and text need straight double quotes',
  PropertyNameExpected: 'a name in double quotes is missing',
  EndOfFileExpected: 'there is more after the closing }',
};

/** A repeated key would silently drop the first value, which could be a list of deny rules. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const deeper = repeatedKey(child);
    if (deeper) return deeper;
  }
  return undefined;
}

const treeOf = (text: string, errors: ParseError[] = []): Node | undefined =>
  parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });

export function parseSettings(text: string): ParsedSettings {
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;
  const faultAt = (offset: number, fault: string): ParsedSettings => ({ ok: false, line: lineAt(offset), fault });

  const errors: ParseError[] = [];
  const tree = treeOf(text, errors);
  if (errors[0])
    return faultAt(errors[0].offset, SYNTAX_FAULTS[printParseErrorCode(errors[0].error)] ?? 'this is not valid JSON');
  const repeated = tree && repeatedKey(tree);
  if (repeated) return faultAt(repeated.offset, `"${String(repeated.value)}" is set twice`);

  const checked = settingsSchema.safeParse(tree ? getNodeValue(tree) : {});
  if (checked.success) {
    const values = structuredClone(checked.data);
    const unknownKeys: string[] = [];
    for (const key of tree ? unknownKeysIn(tree) : [])
      unknownKeys.push(`Line ${lineAt(key.offset)}: ${adopt(key, values)}`);
    return { ok: true, values, unknownKeys };
  }
  const { path = [], message = '' } = checked.error.issues[0] ?? {};
  const offset = (tree && findNodeAtLocation(tree, path as JSONPath)?.offset) ?? 0;
  const subject = path.length > 0 ? `"${path.join('.')}"` : 'the file';
  return faultAt(offset, `${subject} has the wrong value (${message.replace(/^Invalid \w+: /, '')})`);
}

/** Removes a property or list entry and its comma alone. The library's own removal takes neighbouring comments with it. */
function removeSetting(text: string, key: JSONPath): string {
  const tree = treeOf(text);
  const node = tree && findNodeAtLocation(tree, key);
  if (!node) return text;
  const entry = node.parent?.type === 'property' ? node.parent : node;
  const end = entry.offset + entry.length;
  const scanner = createScanner(text, true);
  scanner.setPosition(end);
  scanner.scan();
  const next = scanner.getTokenOffset();
  const after = text[next] === ',' ? text.slice(end, next) + text.slice(next + 1) : text.slice(end);
  const before = text.slice(0, entry.offset);
  return /^[ \t]*\r?\n/.test(after) ? before.replace(/\r?\n[ \t]*$/, '') + after : before + after;
}

/** Sets one key, or removes it for `undefined`, leaving comments, layout and other keys as they are. */
export function editSettings(text: string, key: string[], value: unknown): string {
  if (value === undefined) return removeSetting(text, key);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { eol, insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const edit = (source: string, path: JSONPath, to: unknown): string =>
    applyEdits(source, modify(source, path, to, { formattingOptions }));

  const tree = treeOf(text);
  if (!tree) return edit(`${text}${text === '' || text.endsWith('\n') ? '' : eol}{}${eol}`, key, value);
  const list = findNodeAtLocation(tree, key);
  if (list?.type !== 'array' || !Array.isArray(value)) return edit(text, key, value);

  // A list is edited entry by entry, since comments can stand between its entries.
  const wanted = value.map((entry) => JSON.stringify(entry));
  const present = (getNodeValue(list) as unknown[]).map((entry) => JSON.stringify(entry));
  const kept = present.reduceRight(
    (source, entry, index) => (wanted.includes(entry) ? source : removeSetting(source, [...key, index])),
    text,
  );
  const added = value.filter((entry) => !present.includes(JSON.stringify(entry)));
  return added.reduce<string>((source, entry) => edit(source, [...key, -1], entry), kept);
}
