import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, CALL_CHANNEL, PUSH_CHANNEL, TERMINAL_CHANNEL } from '../shared/bridge.ts';
import type { Push } from '../shared/contract.ts';
import type { TerminalOutput } from '../shared/terminal.ts';

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke(CALL_CHANNEL, method, input),
  onPush: (listener) => void ipcRenderer.on(PUSH_CHANNEL, (_, push: Push) => listener(push)),
  pathOfDroppedFile: (file) => webUtils.getPathForFile(file as File),
  terminal: {
    send: (message) => ipcRenderer.send(TERMINAL_CHANNEL, message),
    listen(listener) {
      const receive = (_: unknown, output: TerminalOutput): void => listener(output);
      ipcRenderer.on(TERMINAL_CHANNEL, receive);
      return () => void ipcRenderer.off(TERMINAL_CHANNEL, receive);
    },
  },
};

contextBridge.exposeInMainWorld('gatehouse', bridge);
