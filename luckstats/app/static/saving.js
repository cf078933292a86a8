// Saving, copying and sharing the report that is shown. None of it needs the file again.
"use strict";
(() => {
  const stem = (report) => report.name.split("/").pop().replace(/(.)\.[^.]*$/, "$1");
  const cardFile = async (report) => new File([await painter.png(report.card)], `${stem(report)}.png`, { type: "image/png" });

  // The result or the error is shown under the buttons.
  function onClick(selector, failure, work) {
    element(selector).addEventListener("click", async () => {
      const saved = element("#saved");
      try {
        saved.textContent = (await work(views.current().report)) ?? "";
      } catch (error) {
        saved.textContent = error.name === "AbortError" ? "" : `${failure}: ${error.message}`;
      }
    });
  }

  onClick("#save-page", "The page was not saved", (report) => download(report.page, `${stem(report)}.html`));
  onClick("#save-json", "The JSON was not saved", (report) => {
    download(new Blob([`${report.json}\n`], { type: "application/json" }), `${stem(report)}.json`);
  });
  onClick("#save-card", "The card was not saved", async (report) => {
    const file = await cardFile(report);
    download(file, file.name);
  });
  onClick("#copy-card", "The card was not copied, so download it instead", async (report) => {
    // Safari allows this only if the item is made at once, so it is given the promise.
    await navigator.clipboard.write([new ClipboardItem({ "image/png": painter.png(report.card) })]);
    return "The card is copied. Paste it into your chat.";
  });
  onClick("#share-card", "The card was not shared, so download it instead", async (report) => {
    await navigator.share({ files: [await cardFile(report)], text: `${report.title}. ${report.summary}` });
  });

  element("#copy-card").hidden = !navigator.clipboard?.write;
  element("#share-card").hidden = !navigator.canShare?.({ files: [new File([""], "card.png", { type: "image/png" })] });
})();
