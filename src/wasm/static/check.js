// Starts Woundbook, or says why this browser cannot. It is written in the JavaScript that the oldest browsers read.

(function () {
  /** @param {string} message */
  function fail(message) {
    var line = /** @type {HTMLElement} */ (document.getElementById("starting"));
    line.textContent = message;
    /** @type {HTMLElement} */ (line.parentNode).className += " failed";
  }

  if (location.protocol === "file:" || window.isSecureContext === false) {
    return fail("A browser lets Woundbook keep a campaign only at an https address, or at localhost. Open it from one.");
  }
  var fit = "WebAssembly" in window && "BroadcastChannel" in window && navigator.locks && CSS.supports("selector(:has(a))");
  if (!fit) {
    return fail("This browser is too old for Woundbook, or is in a locked-down mode. Update it, or use a current Chrome, Edge, Firefox or Safari.");
  }
  var script = document.createElement("script");
  script.type = "module";
  script.src = new URL("boot.js", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
  script.onerror = function () {
    fail("Woundbook could not be downloaded whole. Check the network, and reload the page.");
  };
  document.head.appendChild(script);
})();
