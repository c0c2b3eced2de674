// The editor for a blank's boxes. A box is [left, top, right, bottom], in fractions of its page.

import { Numbering } from "./regions-numbering.js";

const STEP = 0.005;
const SMALLEST = 0.015;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const byId = (id) => document.getElementById(id);
const { questions, regions } = JSON.parse(byId("regions-data").textContent);
const numbering = new Numbering(questions, regions);
const labels = new Map([
  ...questions.map(({ id, number, key }) => [id, `${number}. ${key}`]),
  ["name", "The child's name"],
  [null, "Not marked"],
]);
const roles = [...labels.keys()];
const buttons = new Map();
let chosen = null;

const pageOf = (blank) => document.querySelector(`[data-blank="${blank}"] .blank`);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const asJson = () => JSON.stringify(regions);
let saved = asJson();

// A box that is moved keeps its size at the page's edge. One that is resized keeps its top left corner.
function shifted([left, top, right, bottom], [dLeft, dTop, dRight, dBottom]) {
  if (dLeft || dTop) {
    const [x, y] = [clamp(dLeft, -left, 1 - right), clamp(dTop, -top, 1 - bottom)];
    return [left + x, top + y, right + x, bottom + y];
  }
  return [left, top, clamp(right + dRight, left + SMALLEST, 1), clamp(bottom + dBottom, top + SMALLEST, 1)];
}

function draw() {
  for (const [region, button] of buttons) {
    const [left, top, right, bottom] = region.box.map((edge) => 100 * edge);
    Object.assign(button.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
    button.firstChild.textContent = labels.get(region.role);
    button.classList.toggle("aside", typeof region.role !== "number");
    button.setAttribute("aria-pressed", region === chosen);
  }
  byId("chosen").disabled = !chosen;
  byId("role").selectedIndex = chosen ? roles.indexOf(chosen.role) : -1;
  const missing = questions.filter(({ id }) => numbering.free.includes(id)).map(({ number }) => number);
  const spare = numbering.spare.length;
  const standing = [
    missing.length ? `No box yet for ${missing.join(", ")}.` : "Every question has a box.",
    spare ? `${spare} ${spare > 1 ? "boxes are" : "box is"} not marked.` : "",
  ].join(" ");
  if (byId("standing").textContent !== standing) byId("standing").textContent = standing;
}

function choose(region) {
  chosen = region;
  draw();
}

function nudge(steps) {
  chosen.box = shifted(chosen.box, steps.map((step) => step * STEP));
  draw();
}

function remove() {
  const [gone, button] = [chosen, buttons.get(chosen)];
  const neighbour = button.nextElementSibling ?? button.parentNode.querySelector(".region:has(+ [aria-pressed=true])");
  numbering.remove(gone);
  buttons.delete(gone);
  button.remove();
  choose(null);
  (neighbour ?? pageOf(gone.blank).closest("section").querySelector("[data-add]")).focus();
}

function drag(region, event) {
  const button = buttons.get(region);
  const { width, height } = pageOf(region.blank).getBoundingClientRect();
  const [box, resizing] = [region.box, event.target.matches(".corner")];
  button.setPointerCapture(event.pointerId);
  button.onpointermove = ({ pageX, pageY }) => {
    const [x, y] = [(pageX - event.pageX) / width, (pageY - event.pageY) / height];
    region.box = shifted(box, resizing ? [0, 0, x, y] : [x, y, x, y]);
    draw();
  };
  button.onlostpointercapture = () => (button.onpointermove = null);
}

function show(region) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "region" });
  button.innerHTML = '<span class="key"></span><span class="corner"></span>';
  button.setAttribute("aria-describedby", "how");
  button.onfocus = button.onclick = () => choose(region);
  // A finger scrolls the page over any box but the chosen one.
  button.onpointerdown = (event) => event.button === 0 && (event.pointerType === "mouse" || region === chosen) && drag(region, event);
  button.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) nudge([...(event.shiftKey ? [0, 0] : arrow), ...arrow]);
    else if (["Delete", "Backspace"].includes(event.key)) remove();
    else if (event.key === "Enter") byId("role").focus();
    else return;
    event.preventDefault();
  };
  buttons.set(region, button);
  pageOf(region.blank).append(button);
  return button;
}

function setPlacing(on) {
  byId("place").setAttribute("aria-pressed", on);
  document.body.classList.toggle("placing", on);
}

for (const section of document.querySelectorAll("[data-blank]")) {
  const blank = Number(section.dataset.blank);
  section.querySelector("[data-add]").onclick = () => {
    const beside = chosen?.blank === blank ? chosen.box : [0.35, 0.02, 0.65, 0.055];
    const down = beside[3] - beside[1] + STEP;
    const region = { blank, role: numbering.free[0] ?? null, box: shifted(beside, [0, down, 0, down]) };
    regions.push(region);
    show(region).focus();
  };
  for (const button of section.querySelectorAll("[data-order]")) {
    button.onclick = () => {
      numbering.order(blank, button.dataset.order);
      draw();
    };
  }
  pageOf(blank).querySelector("img").onclick = ({ offsetX, offsetY, target }) => {
    if (!chosen || !document.body.classList.contains("placing")) return choose(null);
    const [left, top, right, bottom] = chosen.box;
    const [x, y] = [offsetX / target.clientWidth - (left + right) / 2, offsetY / target.clientHeight - (top + bottom) / 2];
    Object.assign(chosen, { blank, box: shifted(chosen.box, [x, y, x, y]) });
    pageOf(blank).append(buttons.get(chosen));
    setPlacing(false);
    draw();
  };
}

byId("role").append(...[...labels.values()].map((label) => new Option(label)));
byId("role").onchange = ({ target }) => {
  numbering.give(chosen, roles[target.selectedIndex]);
  draw();
};
for (const button of document.querySelectorAll("[data-nudge]")) {
  button.onclick = () => nudge(button.dataset.nudge.split(" ").map(Number));
}
byId("place").onclick = () => setPlacing(!document.body.classList.contains("placing"));
byId("chosen").onkeydown = ({ key }) => key === "Escape" && buttons.get(chosen).focus();
byId("remove").onclick = remove;
byId("tools").onsubmit = ({ target }) => {
  target.elements.regions.value = saved = asJson();
};
addEventListener("beforeunload", (event) => asJson() !== saved && event.preventDefault());

regions.forEach(show);
draw();
