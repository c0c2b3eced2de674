// Numbers that can be dragged from line to line. The list of choices beside the photo is the only state.

const form = document.getElementById("match");
const photo = form.querySelector(".overlaid");
const skipped = document.getElementById("skipped");
const lines = [...form.querySelectorAll("select")].map((select, at) => ({ select, box: photo.querySelectorAll("rect")[at] }));
const questions = [...lines[0].select.options].slice(1);

function lineAt({ clientX, clientY }) {
  const gap = ({ box }) => {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    return Math.hypot(Math.max(left - clientX, clientX - right, 0) / 4, clientY - (top + bottom) / 2);
  };
  const nearest = lines.reduce((best, line) => (gap(line) < gap(best) ? line : best));
  return gap(nearest) < Math.max(nearest.box.getBoundingClientRect().height, 20) ? nearest : null;
}

function tag(question, from) {
  const made = Object.assign(document.createElement("span"), { className: "tag", textContent: question.dataset.number });
  made.title = question.text;
  made.onpointerdown = (start) => {
    made.setPointerCapture(start.pointerId);
    made.onpointermove = (event) => {
      made.style.translate = `${event.pageX - start.pageX}px ${event.pageY - start.pageY}px`;
      const target = lineAt(event);
      for (const line of lines) line.box.classList.toggle("aimed", line === target);
    };
    made.onpointerup = (event) => {
      const target = lineAt(event);
      if (from) from.select.value = target?.select.value ?? ""; // Two numbers change places.
      if (target) target.select.value = question.value;
      draw();
    };
    made.onpointercancel = draw;
  };
  return made;
}

function draw() {
  form.querySelectorAll(".tag").forEach((each) => each.remove());
  for (const line of lines) {
    line.box.setAttribute("class", line.select.value ? "taken" : "");
    if (!line.select.value) continue;
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => parseFloat(line.box.getAttribute(name)));
    const number = photo.appendChild(tag(line.select.selectedOptions[0], line));
    Object.assign(number.style, { left: `${Math.min(x + width, 92)}%`, top: `${y + height / 2}%` });
  }
  const unanswered = questions.filter((question) => !lines.some((line) => line.select.value === question.value));
  skipped.replaceChildren("Skipped:", ...unanswered.map((question) => tag(question)));
  skipped.hidden = !unanswered.length;
}

form.addEventListener("change", draw);
draw();
