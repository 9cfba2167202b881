// xterm styles itself with <style> elements and `style` attributes, and the page's policy forbids both. The policy
// does not cover the CSS object model, which markup cannot reach, so xterm is handed elements that go through that.
import type { Terminal } from '@xterm/xterm';

function sheetStandIn(sheet: CSSStyleSheet): HTMLElement {
  const element = document.createElement('template');
  return Object.defineProperty(element, 'textContent', { set: (css: string) => sheet.replaceSync(css) });
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

/** Opens the terminal in `parent`. Returns a way to remove its style sheets. */
export function openWithStrictStyles(terminal: Terminal, parent: HTMLElement): () => void {
  const sheets: CSSStyleSheet[] = [];
  const create: (tag: string) => HTMLElement = document.createElement.bind(document);
  function createElement(tag: string): HTMLElement {
    if (tag === 'span') return Object.assign(create(tag), { setAttribute });
    if (tag !== 'style') return create(tag);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return sheetStandIn(sheet);
  }

  terminal.options.documentOverride = new Proxy(document, {
    get(real, key): unknown {
      if (key === 'createElement') return createElement;
      const value: unknown = Reflect.get(real, key);
      return typeof value === 'function' ? value.bind(real) : value;
    },
  });
  // The scroll bar ignores that option, so the real document does the same for the length of this call.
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
