// Says why this browser cannot run the scorer, if it cannot.
// It is in old JavaScript and stands alone, since such a browser may fail to read the other scripts.
"use strict";

var browserProblem = (function () {
  var problem = "";
  if (!window.DecompressionStream || !window.AbortSignal || !AbortSignal.prototype.throwIfAborted) {
    problem = "This browser is too old to score a file. It takes Safari 16.4, Chrome 112 or Firefox 114, or later. " +
      "On an iPhone or iPad, update iOS itself.";
  } else if (!window.WebAssembly) {
    problem = "This browser has WebAssembly turned off, and the scorer needs it. " +
      "In Safari, turn off Lockdown Mode for this site.";
  }
  if (problem) {
    var loading = document.getElementById("loading");
    loading.className = "warning";
    loading.querySelector("progress").hidden = true;
    loading.querySelector("p").textContent = problem;
  }
  return problem;
})();
