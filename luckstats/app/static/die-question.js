// Asks which die a log's bare numbers came from, and lets the coach change the answer.
"use strict";

const dieQuestion = (() => {
  const [form, typed, change] = ["#die-question", "#typed-die", "#change-die"].map(element);
  let onAnswer;

  // `answer` is called with the die's name. The question stays until the next view, since a die can be wrong.
  function ask(about, answer, cause = "") {
    onAnswer = answer;
    element("#die-files").textContent = about;
    element("#die-cause p").textContent = cause;
    Object.assign(element("#die-cause"), { hidden: !cause, open: false });
    [form.hidden, change.hidden, typed.value] = [false, true, ""];
    form.scrollIntoView({ block: "nearest" });
    form.focus({ preventScroll: true });
  }

  function offerChange(die, about, answer) {
    [change.hidden, change.textContent] = [false, `Read as ${die}: change`];
    change.onclick = () => ask(about, answer);
  }

  function hide() {
    form.hidden = change.hidden = true;
  }

  for (const button of form.querySelectorAll("button[value]")) button.addEventListener("click", () => onAnswer(button.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const die = typed.value.trim();
    if (die) onAnswer(/^\d+$/.test(die) ? `d${die}` : die);
  });

  return { ask, offerChange, hide };
})();
