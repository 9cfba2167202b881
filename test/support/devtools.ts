// The least that can drive a page or the main process. Playwright would add scripts and memory of its own.
import { once } from 'node:events';

export async function connect(url: string) {
  const socket = new WebSocket(url);
  await once(socket, 'open');
  const waiting = new Map();
  let nextId = 0;
  socket.onmessage = ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    waiting.get(id)?.(error ? Promise.reject(new Error(error.message)) : result);
    waiting.delete(id);
  };
  function send(method: string, params = {}) {
    socket.send(JSON.stringify({ id: ++nextId, method, params }));
    return new Promise((resolve) => waiting.set(nextId, resolve));
  }
  async function run(work, ...args) {
    const expression = `(${work})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }
  return { send, run, close: () => socket.close() };
}
