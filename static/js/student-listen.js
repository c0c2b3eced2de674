// Hear one word of a pair, and choose its spelling.

import { say } from "./student-voice.js";

const ROUNDS = 6;
const pairs = JSON.parse(document.getElementById("pairs").textContent);
const [game, play, verdict] = ["game", "play", "verdict"].map((id) => document.getElementById(id));
const choices = [...game.querySelectorAll(".choices button")];
const progress = Object.assign(game.querySelector("progress"), { max: ROUNDS });
const first = Math.floor(Math.random() * pairs.length);
let word;

function setRound() {
  const pair = pairs[(first + progress.value) % pairs.length];
  word = pair[Math.floor(Math.random() * 2)];
  choices.forEach((button, at) => Object.assign(button, { textContent: pair[at], disabled: true, className: "" }));
  verdict.textContent = "";
}

function finish() {
  document.getElementById("round").hidden = true;
  document.getElementById("finished").hidden = false;
  document.querySelector("#finished h1").focus();
}

// Each word waits for a tap, since tablets speak only in answer to one.
play.addEventListener("click", () => {
  if (game.querySelector(".heard")) setRound();
  for (const button of choices) button.disabled = false;
  say(word, game.dataset.voice);
});

for (const button of choices) {
  button.addEventListener("click", () => {
    if (button.textContent !== word) {
      verdict.textContent = "Listen again.";
      say(word, game.dataset.voice);
      return;
    }
    button.className = "heard";
    for (const each of choices) each.disabled = true;
    verdict.textContent = "✓ Yes! Listen to the next one.";
    progress.value += 1;
    if (progress.value === ROUNDS) finish();
    else play.focus();
  });
}

setRound();
