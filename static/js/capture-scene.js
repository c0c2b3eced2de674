// Watches small grey copies of the camera's frames, and says when to shoot. Only the server judges what a shot shows.

const STEADY_MS = 500;
const CELL = 8;
const MOST_TINT = 0.3; // Paper under a warm lamp has less colour than this, and wood or skin has more.
const CHANGE = 22; // Grey levels. Less is a camera's noise.
// As shares of the frame's cells.
const MOVING = 0.01;
const NEW_SCENE = 0.08;
const LEAST_PAPER = 0.15;
const LEAST_WRITING = 0.01;
// As a share of its pixels. Two children's copies of one test differ by little more than this.
const SAME_PAGE = 0.0002;
const SHARPER = 1.1;

export class Frame {
  constructor({ data, width, height }) {
    const [across, down] = [Math.floor(width / CELL), Math.floor(height / CELL)];
    this.pixels = Uint8Array.from({ length: width * height }, (_, at) => Math.min(data[4 * at + 1], data[4 * at + 2]));
    this.cells = new Float32Array(across * down);
    this.ranges = new Uint8Array(across * down);
    this.tints = new Float32Array(across * down);
    for (let cell = 0; cell < this.cells.length; cell++) {
      const corner = CELL * (Math.floor(cell / across) * width + (cell % across));
      let [sum, least, most] = [0, 255, 0];
      for (let at = 0; at < CELL * CELL; at++) {
        const level = this.pixels[corner + Math.floor(at / CELL) * width + (at % CELL)];
        sum += level;
        least = Math.min(least, level);
        most = Math.max(most, level);
      }
      this.cells[cell] = sum / CELL ** 2;
      this.ranges[cell] = most - least;
      const colour = data.subarray(4 * corner, 4 * corner + 3);
      this.tints[cell] = 1 - Math.min(...colour) / Math.max(...colour, 1);
    }
  }

  get sharpness() {
    return this.pixels.reduce((sum, level, at, levels) => sum + (level - (levels[at - 1] ?? level)) ** 2, 0);
  }

  // Much of the frame is white, about as pale as its palest part, and some of that has marks on it.
  get showsPage() {
    const pale = Math.max(0.75 * this.cells.slice().sort()[Math.floor(0.9 * this.cells.length)], 70);
    const paper = this.ranges.filter((_, cell) => this.cells[cell] > pale && this.tints[cell] < MOST_TINT);
    const written = paper.filter((range) => range > CHANGE);
    return paper.length > LEAST_PAPER * this.cells.length && written.length > LEAST_WRITING * this.cells.length;
  }
}

// The share of levels that differ, allowing for the camera having changed its exposure.
function changed(before, after) {
  if (before.length !== after.length) return 1;
  const total = (levels) => levels.reduce((sum, level) => sum + level, 1);
  const gain = total(before) / total(after);
  return before.reduce((count, level, at) => count + (Math.abs(level - gain * after[at]) > CHANGE), 0) / before.length;
}

export class Scene {
  #still = null; // The frame since which nothing has moved.
  #stillSince = 0;
  #shot = null;
  #disturbed = false; // Since that shot.
  #blurred = false; // That shot was.

  // One of "empty", "moving", "taken", "blurred" and "ready".
  see(frame, now) {
    if (!this.#still || changed(this.#still.cells, frame.cells) > MOVING) [this.#still, this.#stillSince] = [frame, now];
    if (this.#shot) this.#disturbed ||= changed(this.#shot.cells, frame.cells) > NEW_SCENE;
    if (this.#blurred && frame.sharpness > SHARPER * this.#shot.sharpness) [this.#shot, this.#blurred, this.#stillSince] = [null, false, now];
    const done = this.#blurred ? "blurred" : "taken";
    if (this.#shot && !this.#disturbed) return done;
    if (!frame.showsPage) return "empty";
    if (now - this.#stillSince < STEADY_MS) return "moving";
    // A hand or a shadow may have passed over, and left the same page where it was.
    if (this.#shot && changed(this.#shot.pixels, frame.pixels) < SAME_PAGE) return done;
    return "ready";
  }

  shot(frame) {
    [this.#shot, this.#disturbed, this.#blurred] = [frame, false, false];
  }

  // That frame's page is shot again once the camera has found a better focus.
  wasBlurred(frame) {
    this.#blurred ||= this.#shot === frame;
  }
}
