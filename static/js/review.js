// The review screen: draws the group at the front of the queue, and turns keys and taps into decisions.

import { Queue } from "./review-queue.js";

const PRELOADED_GROUPS = 4;
const MOST_OPTIONS = 4;
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const $ = (id) => document.getElementById(id);
const root = $("review");
const wholePage = $("whole-page");
const queue = new Queue(JSON.parse($("groups").textContent), post, draw);
const pictures = new Map();
let shownItems;
let typedAction;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function post(kind, pairs) {
  try {
    const headers = { "X-CSRFToken": root.dataset.csrf };
    return await (await fetch(root.dataset[kind], { method: "POST", headers, body: new URLSearchParams(pairs) })).json();
  } catch {
    return { problems: ["That was not saved. Check the connection, or reload the page to sign in again."] };
  }
}

function picture(item) {
  if (!item.crop) return "No photo";
  if (!pictures.has(item)) pictures.set(item, element("img", { src: item.crop, alt: `Might say ${item.read}` }));
  return pictures.get(item);
}

function draw(problems) {
  if (problems) {
    $("problems").replaceChildren(...problems.map((problem) => element("li", {}, problem)));
    $("problems").hidden = !problems.length;
  }
  Object.assign($("done"), { max: queue.total || 1, value: queue.total - queue.left });
  $("left").textContent = queue.left ? `${queue.left} to go` : queue.unsaved ? "Saving" : "";
  $("group").hidden = !queue.current;
  $("finished").hidden = Boolean(queue.current || queue.unsaved);
  queue.groups.slice(0, PRELOADED_GROUPS).forEach((group) => group.items.forEach(picture));
  if (queue.current) $("keys").textContent = queue.current.keys.join(" / ");
  if (queue.current?.items !== shownItems) {
    shownItems = queue.current?.items;
    if (queue.current) drawGroup(queue.current);
    root.focus({ preventScroll: true });
  }
  root.querySelector("[data-do=undo]").disabled = !queue.canUndo;
  if (!$("finished").hidden) drawSummary();
}

function drawGroup({ number, prompt, items }) {
  $("number").textContent = number;
  $("prompt").textContent = prompt && `· ${prompt}`;
  $("odd").hidden = items.length < 2;
  $("typing").hidden = true;
  $("crops").replaceChildren(...items.map((item) => element("li", {}, tile(item, items.length > 1))));
  $("options").replaceChildren(...options(items).map(optionButton));
  $("says").hidden = !$("options").children.length;
}

function tile(item, among) {
  const onclick = () => (among ? queue.pullOut(item) : showPage(item));
  return element("button", { item, onclick }, picture(item), element("span", { className: "hint" }, item.student));
}

function options(items) {
  return [...new Set(items.flatMap((item) => item.options))].slice(0, MOST_OPTIONS);
}

function optionButton(text, index) {
  const onclick = () => queue.decide("text", text);
  const button = element("button", { className: "word", onclick }, text, element("kbd", {}, index + 1));
  button.dataset.key = index + 1;
  return button;
}

async function drawSummary() {
  await htmx.ajax("GET", root.dataset.summary, $("finished"));
  $("finished").querySelector(".primary")?.focus();
}

function ask(action, label) {
  typedAction = action;
  $("typing").hidden = false;
  $("typing").querySelector("label").textContent = label;
  $("typed").value = queue.current.items[0].read;
  $("typed").focus();
  $("typed").select();
}

function showPage(item) {
  if (!item.page) return;
  const [left, top, right, bottom] = item.box.map((edge) => edge * 100);
  const frame = wholePage.querySelector(".framed span");
  Object.assign(frame.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
  wholePage.querySelector("b").textContent = item.student;
  Object.assign(wholePage.querySelector("img"), { src: item.page, onload: () => frame.scrollIntoView({ block: "center" }) });
  wholePage.showModal();
}

function moveAmongCrops(step) {
  const tiles = [...$("crops").querySelectorAll("button")];
  const at = tiles.indexOf(document.activeElement);
  tiles.at(at < 0 ? Math.min(step, 0) : (at + step) % tiles.length).focus();
}

const COMMANDS = {
  undo: () => queue.undo(),
  skip: () => queue.skip(),
  type: () => ask("text", "Type exactly what is written, mistakes and all"),
  everyone: () => ask("accept-all", "Add this spelling to the key"),
  page: () => showPage(document.activeElement.item ?? queue.current.items[0]),
};

root.addEventListener("click", ({ target }) => {
  const command = target.closest("[data-do]")?.dataset.do;
  if (command) (COMMANDS[command] ?? (() => queue.decide(command)))();
});

// A click on the page's background leaves nothing focused, and the keys should still work.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(root.contains(target) || target === document.body)) return;
  const button = root.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (wholePage.open) {
    if (button?.dataset.do === "page") wholePage.close();
  } else if (target === $("typed")) {
    if (key !== "Escape") return;
    $("typing").hidden = true;
    root.focus();
  } else if (key in ARROWS && queue.current) {
    event.preventDefault();
    moveAmongCrops(ARROWS[key]);
  } else if (button?.checkVisibility()) {
    event.preventDefault();
    if (!event.repeat) button.click(); // A key held down must not mark a run of answers unseen.
  }
});

$("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  queue.decide(typedAction, $("typed").value);
});

window.addEventListener("beforeunload", (event) => {
  if (queue.unsaved) event.preventDefault();
});

draw();
