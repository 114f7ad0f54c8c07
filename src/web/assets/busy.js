// The page is busy from a press until it shows the result. Input that comes meanwhile waits for its turn.

let holds = 0;
/** @type {(() => void)[]} */
const waiting = [];
let timer = 0;

export const isBusy = () => holds > 0 || waiting.length > 0;

/** Whether some input is waiting, which later input must not overtake. */
export const hasBacklog = () => waiting.length > 0;

function advance() {
  document.documentElement.ariaBusy = isBusy() ? "true" : null;
  clearTimeout(timer);
  if (holds > 0 || waiting.length === 0) return;
  // A task of its own, so that all that follows from the last input has begun.
  timer = setTimeout(() => {
    try {
      waiting.shift()?.();
    } finally {
      advance();
    }
  });
}

/**
 * Keeps the page busy until the work is done.
 * @template T
 * @param {Promise<T>} work
 */
export function hold(work) {
  holds++;
  advance();
  return work.finally(() => {
    holds--;
    advance();
  });
}

/** @param {() => void} input is taken after all earlier input, once the page shows what came of that */
export function defer(input) {
  waiting.push(input);
  advance();
}
