// The live camera: its picture, its shutter, and shooting by itself.

import { Frame, Scene } from "./capture-scene.js";

const LOOK_MS = 100;
const LOOK_SIDE = 320;
const CUES = { empty: "Put a page in view", moving: "Hold still", ready: "Ready", taken: "Next page, please", blurred: "Not in focus" };

const [live, cue, shutter, automatic, cameras] = ["live", "cue", "shutter", "automatic", "cameras"].map((id) => document.getElementById(id));
const video = live.querySelector("video");
const small = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
const scene = new Scene();

function drawn(context, scale) {
  const { canvas } = context;
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  context.imageSmoothingQuality = "medium";
  context.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas;
}

function look() {
  const { width, height } = drawn(small, LOOK_SIDE / Math.max(video.videoWidth, video.videoHeight));
  return new Frame(small.getImageData(0, 0, width, height));
}

async function shoot(frame, send) {
  scene.shot(frame);
  const canvas = drawn(document.createElement("canvas").getContext("2d"), 1);
  const kind = await send(await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92)));
  if (kind === "blurry") scene.wasBlurred(frame);
}

async function open(deviceId) {
  stopCamera();
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: 3840, height: 2160 } });
  await video.play();
}

export function stopCamera() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  video.srcObject = null;
}

// `send` takes a photo and resolves to the kind of its result. `lost` is told when there is no camera, and why.
export async function startCamera(send, lost) {
  const use = (deviceId) =>
    open(deviceId).then(() => {
      video.srcObject.getTracks()[0].addEventListener("ended", lost);
      live.hidden = false;
    }, lost);
  await use();
  if (!video.srcObject) return;

  const current = video.srcObject.getTracks()[0].getSettings().deviceId;
  const devices = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  cameras.append(...devices.map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === current)));
  cameras.hidden = devices.length < 2;
  cameras.addEventListener("change", () => use(cameras.value));
  shutter.addEventListener("click", () => video.videoWidth && shoot(look(), send));

  setInterval(() => {
    if (!video.videoWidth || document.hidden) return;
    const frame = look();
    const state = scene.see(frame, performance.now());
    cue.textContent = CUES[state];
    if (state === "ready" && automatic.checked) shoot(frame, send);
  }, LOOK_MS);
}
