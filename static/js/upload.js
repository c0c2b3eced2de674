// Sends each file by itself as soon as it is chosen, so that marking starts with the first photo.

const AT_ONCE = 2;
const form = document.getElementById("upload");
const picker = form.elements.files;
const sending = document.getElementById("sending");
const unsent = document.getElementById("unsent");
const queue = [];
let active = 0;

async function send(file) {
  if (file.size > Number(form.dataset.maxBytes)) return report(file, form.dataset.tooLarge);
  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.append("files", file);
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/plain" } }).catch(() => null);
  if (response?.status === 204) return;
  if (!response) report(file, "It could not be sent. Check the connection and choose it again.");
  else if (response.redirected || response.status === 403) report(file, "You were signed out. Reload this page.");
  else {
    const { problem } = await response.json().catch(() => ({}));
    report(file, problem ?? `Penmark could not store it (error ${response.status}). Choose it again.`);
  }
}

function report(file, problem) {
  const line = document.createElement("li");
  line.textContent = `${file.name}: ${problem}`;
  unsent.append(line);
  unsent.hidden = false;
}

function pump() {
  while (queue.length && active < AT_ONCE) {
    active += 1;
    send(queue.shift()).finally(() => {
      active -= 1;
      pump();
      // While a progress bar shows, its panel keeps itself up to date.
      if (!active || !document.querySelector("main progress")) document.body.dispatchEvent(new Event("file-sent"));
    });
  }
  const left = queue.length + active;
  sending.hidden = !left;
  sending.textContent = `Sending ${left} ${left === 1 ? "file" : "files"}. Keep this page open.`;
}

function add(files) {
  queue.push(...files);
  pump();
}

async function filesIn(entry) {
  if (entry.isFile) return entry.name.startsWith(".") ? [] : [await new Promise((...then) => entry.file(...then))];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const child of some) found.push(...(await filesIn(child)));
  }
  return found;
}

picker.addEventListener("change", () => {
  add(picker.files);
  picker.value = "";
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    form.querySelector(".drop").classList.toggle("over", name === "dragover");
  });
}

document.addEventListener("drop", ({ dataTransfer }) => {
  for (const item of [...dataTransfer.items].filter((each) => each.kind === "file")) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) filesIn(entry).then(add, () => report(entry, "This folder could not be opened."));
    else add([item.getAsFile()]);
  }
});

window.addEventListener("beforeunload", (event) => {
  if (active) event.preventDefault();
});
