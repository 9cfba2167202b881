/** Runs in the page, and leaves its tools in `window.bench`. Times are wall-clock milliseconds. */
export function pageTools() {
  const now = () => performance.timeOrigin + performance.now();
  const painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(now());
        port2.postMessage(0);
      }),
    );
  const limited = (promise, what) =>
    Promise.race([
      promise,
      new Promise((_, reject) => setTimeout(() => reject(new Error(`Never saw ${what}`)), 45_000)),
    ]);
  const find = (selector, text = '') =>
    [...document.querySelectorAll(selector)].findLast((element) => element.textContent.includes(text));

  /** Checks once a frame, so it is for set-up and for short waits. */
  async function until(selector, text = '') {
    const poll = async () => {
      while (!find(selector, text)) await painted();
      return find(selector, text);
    };
    return limited(poll(), `${selector} ${text}`);
  }

  /** The time of the frame that first holds this text. It reads only changed nodes, so waiting costs next to nothing. */
  const appears = (text) =>
    limited(
      new Promise((resolve) => {
        const observer = new MutationObserver((records) => {
          const nodes = records.flatMap((record) =>
            record.type === 'characterData' ? [record.target] : [...record.addedNodes],
          );
          if (!nodes.some((node) => node.textContent.includes(text))) return;
          observer.disconnect();
          resolve(painted());
        });
        observer.observe(document.body, { childList: true, characterData: true, subtree: true });
      }),
      text,
    );

  /** The time of the frame that first has such a row within the window. */
  async function inView(selector, text) {
    for (const started = now(); now() - started < 60_000;) {
      const [at, row] = [await painted(), find(selector, text)];
      const box = row?.checkVisibility({ visibilityProperty: true }) && row.getBoundingClientRect();
      if (box && box.bottom > 0 && box.top < innerHeight) return at;
    }
    throw new Error(`${text} never came into view`);
  }

  async function call(method, input) {
    const result = await window.gatehouse.call(method, input);
    if (!result.ok) throw new Error(result.problem.message);
    return result.value;
  }
  window.bench = {
    now,
    painted,
    until,
    appears,
    inView,
    call,
    click: async (selector, text) => (await until(selector, text)).click(),
  };
}
