// Nobody scrolls a television. Its lists shrink until they fit, and past that the order follows the turn.

const SCALES = [1, 0.92, 0.84, 0.76, 0.68, 0.6];

/** @param {string} id of a region, whose type is scaled by `--fit-ID` */
function shrink(id) {
  const region = document.getElementById(id);
  for (const scale of SCALES) {
    // On the root, since a live region keeps no style of its own.
    document.documentElement.style.setProperty(`--fit-${id}`, String(scale));
    if (!region || region.scrollHeight <= region.clientHeight) return;
  }
}

function fit() {
  ["turns", "beside"].forEach(shrink);
  const [order, now] = [document.getElementById("turns"), document.querySelector("#turns [aria-current]")];
  if (order && now instanceof HTMLElement) order.scrollTop = now.offsetTop - (order.clientHeight - now.offsetHeight) / 2;
}

export function start() {
  fit();
  document.addEventListener("live", fit);
  addEventListener("resize", fit);
}
