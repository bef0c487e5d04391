// Marks the page as ready, with `data-ready` on its root, while it waits for nothing: it is drawn,
// its streams have caught up, and every request has been answered.

const root = document.documentElement;
let waits = 0;

// One wait often leads straight to another, so the mark is put back only in a later task.
const { port1: later, port2: afterThisTask } = new MessageChannel();
later.onmessage = () => root.toggleAttribute("data-ready", waits === 0);

/** The page is not ready until the function returned has been called, once or more. */
export function beginWait() {
  let isOver = false;
  waits += 1;
  root.removeAttribute("data-ready");
  return () => {
    if (isOver) return;
    isOver = true;
    waits -= 1;
    afterThisTask.postMessage(null);
  };
}

/**
 * The page is not ready until `work` has settled.
 * @template T
 * @param {Promise<T>} work
 */
export const awaited = (work) => work.finally(beginWait());

window.addEventListener("load", beginWait(), { once: true });
