import type { IFunctionIdentifier, Terminal } from '@xterm/headless';

const CURSOR_VISIBLE = 25;
const SGR_MOUSE = 1006;

/**
 * Follows what full-screen programs rely on and xterm's serializer leaves out: the cursor's visibility and shape, the
 * mouse's encoding, and the scroll region. Returns a way to get the sequences that restore them.
 */
export function trackOtherModes(terminal: Terminal): () => string {
  const sequences = new Map<number | string, string>();
  const regions = new Map<string, string>();
  function observe(id: IFunctionIdentifier, listener: (parameters: number[]) => void): void {
    terminal.parser.registerCsiHandler(id, (parameters) => {
      listener(parameters.flat());
      // xterm's own handler runs next.
      return false;
    });
  }

  for (const final of ['h', 'l'])
    observe({ prefix: '?', final }, (modes) => {
      for (const mode of modes)
        if (mode === CURSOR_VISIBLE || mode === SGR_MOUSE) sequences.set(mode, `\x1b[?${mode}${final}`);
    });
  observe({ intermediates: ' ', final: 'q' }, ([shape = 0]) => sequences.set('shape', `\x1b[${shape} q`));
  observe({ final: 'r' }, (rows) => regions.set(terminal.buffer.active.type, `\x1b[${rows.join(';')}r`));
  observe({ intermediates: '!', final: 'p' }, () => {
    sequences.delete(CURSOR_VISIBLE);
    regions.delete(terminal.buffer.active.type);
  });
  terminal.parser.registerEscHandler({ final: 'c' }, () => {
    sequences.clear();
    regions.clear();
    return false;
  });
  terminal.onResize(() => regions.clear());
  terminal.buffer.onBufferChange(() => regions.delete('alternate'));

  return () => {
    const { type, cursorX, cursorY } = terminal.buffer.active;
    const region = regions.get(type);
    // Setting a region moves the cursor.
    return [...sequences.values(), region ? `${region}\x1b[${cursorY + 1};${cursorX + 1}H` : ''].join('');
  };
}
