/** `request` shows a request or a tool call, waiting or decided. `form` holds input that closing it would lose. */
export type DialogKind = 'request' | 'form' | 'other';

const mounted = new Map<Element, DialogKind>();

/**
 * Records a dialog until the returned function is called. Call it from a layout effect, so that no key or push is
 * handled between the dialog's appearing and its being recorded.
 */
export function registerDialog(element: Element, kind: DialogKind): () => void {
  mounted.set(element, kind);
  return () => {
    mounted.delete(element);
  };
}

export const isDialogOpen = (...kinds: DialogKind[]): boolean => mounted.values().some((kind) => kinds.includes(kind));

export const isInsideDialog = (node: Node, kind: DialogKind): boolean =>
  mounted.entries().some(([element, itsKind]) => itsKind === kind && element.contains(node));
