// What every signed-in student's page does: speak, and leave nothing on a shared tablet for the next child.

import { offerSpeech, say } from "./student-voice.js";

offerSpeech();
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-say]");
  if (button) say(button.dataset.say, button.dataset.voice);
});

// Back, or a tab that was left open, may bring a page up after someone else has signed in. So ask the server again.
function cover() {
  document.body.hidden = true;
}
addEventListener("pagehide", cover);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => (document.hidden ? cover() : location.reload()));

// The session ends on the server by itself. This clears the screen too.
const { idleSeconds, wayIn } = document.querySelector("[data-idle-seconds]").dataset;
let lastRequest = Date.now();
document.addEventListener("htmx:afterRequest", () => (lastRequest = Date.now()));
setInterval(() => Date.now() - lastRequest > 1000 * idleSeconds && location.replace(wayIn), 5000);
