// Added to a report that the page shows, so that a file dropped or pasted on it reaches the page.
"use strict";
(() => {
  const pass = (event, transfer) => {
    if (event.target.closest?.("input") && !transfer.files.length) return;
    event.preventDefault();
    parent.postMessage({ files: [...transfer.files], text: transfer.getData("text") }, "*");
  };
  let draggingOwnText = false;
  addEventListener("dragstart", () => (draggingOwnText = true));
  addEventListener("dragend", () => (draggingOwnText = false));
  addEventListener("dragover", (event) => draggingOwnText || event.preventDefault());
  addEventListener("drop", (event) => pass(event, event.dataTransfer));
  addEventListener("paste", (event) => pass(event, event.clipboardData));
})();
