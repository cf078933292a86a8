// What every script of the page uses. They run in order, and share one scope.
"use strict";

const element = (selector) => document.querySelector(selector);
const settings = JSON.parse(element("#settings").textContent);
// Relative to this page, so that a host or a proxy may serve it under any path.
const base = location.pathname.replace(/\/index\.html$/, "").replace(/\/?$/, "/");

// Strings among the children stay text, whatever they hold.
function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// An engine's answer is a line of JSON, and then a report page if there is one.
function parseAnswer(bytes) {
  const end = bytes.indexOf(10);
  const answer = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (answer.error) throw Object.assign(new Error(answer.error), { needsDie: answer.needs_die, isLink: answer.is_link, address: answer.address });
  if (answer.report) answer.report.page = new Blob([bytes.subarray(end + 1)], { type: "text/html" });
  return answer;
}

async function fetchSample() {
  const response = await fetch(`${base}${settings.sample}`).catch(() => undefined);
  if (!response?.ok) throw new Error("The sample could not be loaded. Check your connection.");
  return new File([await response.blob()], "simulated-sample.bbr");
}
