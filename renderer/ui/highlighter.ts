import { common, createLowlight } from 'lowlight';

export interface Token {
  text: string;
  className?: string;
}

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function flatten(node: Node, inherited?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, className: inherited }];
  if (node.type !== 'element') return [];
  const className = [node.properties.className].flat().join(' ');
  return node.children.flatMap((child) => flatten(child, className));
}

export function tokenize(code: string, language: string): Token[] {
  if (!lowlight.registered(language)) return [{ text: code }];
  return lowlight.highlight(language, code).children.flatMap((node) => flatten(node));
}
