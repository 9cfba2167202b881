import type { Element, ElementContent, Root } from 'hast';
import { directionOf, hasRightToLeft } from './direction.ts';
import { isPathWithFolder, PATH_AND_LINE } from './file-places.ts';

const BLOCK = /^(p|li|ul|ol|blockquote|h[1-6]|t[dh]|table)$/;

/** Without its code, which is Latin in any language. */
function proseOf(node: ElementContent): string {
  if (node.type === 'text') return node.value;
  return node.type === 'element' && node.tagName !== 'code' ? node.children.map(proseOf).join(' ') : '';
}

/** Gives each block the direction of its own words. */
export const blockDirections =
  () =>
  (tree: Root, source: { toString(): string }): void => {
    const visit = (node: Root['children'][number]): void => {
      if (node.type !== 'element') return;
      if (BLOCK.test(node.tagName)) node.properties.dir = directionOf(proseOf(node));
      node.children.forEach(visit);
    };
    if (hasRightToLeft(source.toString())) tree.children.forEach(visit);
  };

const linkTo = (target: string, content: ElementContent): Element => ({
  type: 'element',
  tagName: 'a',
  properties: { href: target.replaceAll('%', '%25') },
  children: [content],
});

function withLinks(node: ElementContent): ElementContent[] {
  if (node.type === 'text') {
    if (!/:\d/.test(node.value)) return [node];
    const pieces = node.value.split(new RegExp(`(${PATH_AND_LINE.source})`, 'u'));
    return pieces.map((value, index) => (index % 2 ? linkTo(value, { type: 'text', value }) : { type: 'text', value }));
  }
  if (node.type !== 'element' || node.tagName === 'a' || node.tagName === 'pre') return [node];
  if (node.tagName !== 'code') return [{ ...node, children: node.children.flatMap(withLinks) }];
  const code = node.children.map(proseOf).join('');
  return [isPathWithFolder(code) || code.match(PATH_AND_LINE)?.[0] === code ? linkTo(code, node) : node];
}

/** Makes a link of each `path:line`, and of a path that is set as code. */
export const fileLinks =
  () =>
  (tree: Root): void => {
    tree.children = tree.children.flatMap<Root['children'][number]>((node) =>
      node.type === 'element' ? withLinks(node) : node,
    );
  };
