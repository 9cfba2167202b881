// xterm styles itself with <style> elements and `style` attributes, and the page's policy forbids both. The policy
// allows the CSS object model, which no markup can reach, so xterm's styles are sent that way.
import type { Terminal } from '@xterm/xterm';

// A cell's own colour is an attribute of its span, and no option changes how xterm makes those.
HTMLSpanElement.prototype.setAttribute = function (name, value): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

/** Opens the terminal in `parent`. Returns a way to remove its style sheets. */
export function openWithStrictStyles(terminal: Terminal, parent: HTMLElement): () => void {
  const sheets: CSSStyleSheet[] = [];
  const create: (tag: string) => HTMLElement = document.createElement.bind(document);
  function createElement(tag: string): HTMLElement {
    if (tag !== 'style') return create(tag);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create('template'), 'textContent', { set: (css: string) => sheet.replaceSync(css) });
  }

  // xterm makes all of its <style> elements during this one call.
  Object.defineProperty(document, 'createElement', { value: createElement, configurable: true });
  try {
    terminal.open(parent);
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  };
}
