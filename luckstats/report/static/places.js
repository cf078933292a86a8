// The script of places in large divisions calls this, with those of several coaches.
"use strict";
window.luckstatsPlaces = (rows) => {
  const section = document.getElementById("records");
  const own = new Map(rows.filter(([coach]) => coach === section.dataset.coach).map((row) => row.slice(1)));
  for (const place of section.querySelectorAll("[data-division]")) {
    place.textContent = own.get(place.dataset.division) ?? "";
  }
};
