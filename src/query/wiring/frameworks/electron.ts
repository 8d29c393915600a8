import type { Framework } from '../framework.ts';
import { emits, listens } from '../rules.ts';

export default {
  isCommon: true,
  packages: ['electron'],
  hint: /ipc(Main|Renderer)|webContents/,
  rules: {
    'electron{,/main}.ipcMain.{on,once,handle,handleOnce}': listens('to the main process'),
    'electron{,/renderer}.ipcRenderer.{send,sendSync,invoke}': emits('to the main process'),
    'electron{,/renderer}.ipcRenderer.{on,once}': listens('to a renderer'),
    'electron{,/main}.BrowserWindow().webContents.send': emits('to a renderer'),
    'type electron.BrowserWindow': (call) => call.make('electron.BrowserWindow()'),
  },
} satisfies Framework;
