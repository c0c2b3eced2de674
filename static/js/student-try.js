// Look, cover, type, check: one step on the screen at a time.

const typed = document.getElementById("typed");

function show(step) {
  for (const each of document.querySelectorAll("[data-step]")) each.hidden = each.dataset.step !== step;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-go]")) {
    show("type");
    typed.value = "";
    typed.focus();
  } else if (target.matches("[data-letter]")) {
    typed.setRangeText(target.textContent, typed.selectionStart, typed.selectionEnd, "end");
    typed.focus();
  }
});

document.addEventListener("htmx:afterSwap", () => {
  show("check");
  document.querySelector("#checked h1").focus();
});
