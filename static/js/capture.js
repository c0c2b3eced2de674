// Sends each shot, and says what became of it. The same page serves the teacher's webcam and a phone.

import { startCamera, stopCamera } from "./capture-live.js";

const ASK_MS = 300;
const CHOICES = { use: "Use this photo instead", discard: "Discard this photo" };
const NO_ANSWER = "Penmark did not answer. Check the connection.";
const NO_CAMERA = {
  NotAllowedError: "For a live camera, allow it beside the browser's address bar and reload this page.",
  NotFoundError: "No camera was found.",
};

const { shots, join, csrf } = document.getElementById("capture").dataset;
const [result, taken, live, still, picker, noCamera] = ["result", "taken", "live", "still", "picker", "no-camera"].map((id) => document.getElementById(id));
let unanswered = 0;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Resolves to what the server said, or to a `problem`. With `shutOut`, nothing more will be taken from this page.
async function post(address, fields, token = sessionStorage.phone) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const headers = join ? { "Phone-Token": token } : { "X-CSRFToken": csrf };
  const response = await fetch(address, { method: "POST", body, headers }).catch(() => null);
  if (!response) return { problem: NO_ANSWER };
  const shutOut = response.redirected || response.status === 403;
  const problem = shutOut ? "You were signed out. Reload this page." : `Something went wrong (error ${response.status}).`;
  return { shutOut, ...(await response.json().catch(() => ({ problem }))) };
}

function announce({ kind, headline, detail = "" }) {
  result.className = `card result ${kind}`;
  result.replaceChildren(element("h2", headline), element("p", detail));
}

function close() {
  stopCamera();
  live.hidden = still.hidden = true;
}

function show(row, answer, fields) {
  announce(answer);
  const button = (text, next) => Object.assign(element("button", text, "small"), { onclick: () => follow(row, next) });
  row.className = answer.kind;
  row.replaceChildren(
    element("b", answer.headline),
    element("p", answer.detail, "hint"),
    ...(answer.choices ?? []).map((choice) => button(CHOICES[choice], { shot: answer.shot, choice })),
    ...(answer.problem === NO_ANSWER ? [button("Try again", fields)] : []),
  );
}

// Posts, then asks after the shot until it has a result. Resolves to the kind of that result.
async function follow(row, fields) {
  unanswered += 1;
  show(row, { kind: "waiting", headline: "Marking…" });
  let answer = await post(shots, fields);
  while (answer.kind === "waiting") {
    fields = { shot: answer.shot };
    await new Promise((resolve) => setTimeout(resolve, ASK_MS));
    answer = await post(shots, fields);
  }
  unanswered -= 1;
  if (answer.problem) {
    answer = { ...answer, kind: "failed", headline: fields.photo ? "Not sent" : "Sent, but no result", detail: answer.problem };
  }
  if (answer.shutOut) close();
  show(row, answer, fields);
  if (answer.kind !== "marked") navigator.vibrate?.(300);
  return answer.kind;
}

function send(photo) {
  const row = element("li", "");
  taken.querySelector("ol").prepend(row);
  taken.hidden = false;
  return follow(row, { photo });
}

// The QR code opens this page with a token after the #, which is swapped for the phone's own. Resolves to any problem.
async function getIn() {
  const code = location.hash.slice(1);
  if (!/^[\w-]+$/.test(code)) return sessionStorage.phone ? "" : "On the computer, open Upload and choose Use your phone.";
  const { token, problem } = await post(join, {}, code);
  if (problem !== NO_ANSWER) history.replaceState(null, "", location.pathname);
  if (token) sessionStorage.phone = token;
  return problem;
}

function loseCamera({ name }) {
  live.hidden = true;
  still.hidden = noCamera.hidden = false;
  noCamera.textContent = NO_CAMERA[name] ?? "The live camera is not working. Close any other program that uses it, and reload this page.";
}

picker.addEventListener("change", () => {
  for (const photo of picker.files) send(photo);
  picker.value = "";
});
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => {
  if (unanswered) event.preventDefault();
});

const problem = join && (await getIn());
if (problem) {
  close();
  announce({ kind: "failed", headline: "Scan the code on the computer", detail: problem });
} else if (navigator.mediaDevices) {
  // Browsers offer a live camera only on HTTPS and localhost. Elsewhere, the phone's own camera takes the photo.
  await startCamera(send, loseCamera);
  still.hidden = !live.hidden;
}
