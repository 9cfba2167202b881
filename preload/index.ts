import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, CALL_CHANNEL, PUSH_CHANNEL } from '../shared/bridge.ts';
import type { Push } from '../shared/contract.ts';

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke(CALL_CHANNEL, method, input),
  onPush: (listener) => void ipcRenderer.on(PUSH_CHANNEL, (_, push: Push) => listener(push)),
  pathOfDroppedFile: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('gatehouse', bridge);
