// Which box is for which question. A box's role is a question's id, "name", or null when it is not marked.

export class Numbering {
  constructor(questions, regions) {
    this.ids = questions.map((question) => question.id);
    this.regions = regions;
  }

  get free() {
    return this.ids.filter((id) => !this.regions.some((region) => region.role === id));
  }

  get spare() {
    return this.regions.filter((region) => region.role === null);
  }

  // The boxes in between move along by one, so a line that was missed is mended in a single step.
  give(region, role) {
    if (role === "name") {
      for (const other of this.regions) if (other.role === "name" && other.blank === region.blank) other.role = null;
    }
    const from = this.ids.indexOf(region.role);
    const to = this.ids.indexOf(role);
    const step = from >= 0 && from < to ? -1 : 1;
    region.role = null;
    if (to < 0) region.role = role;
    for (let at = to, moving = to < 0 ? null : region; moving; at += step) {
      const id = this.ids[at] ?? null;
      const displaced = id && this.regions.find((other) => other.role === id);
      moving.role = id;
      moving = displaced;
    }
  }

  // While there are more boxes than questions, the later ones close up.
  remove(region) {
    this.regions.splice(this.regions.indexOf(region), 1);
    const [spare] = this.spare;
    if (!spare || !this.ids.includes(region.role)) return;
    spare.role = region.role;
    this.give(spare, this.ids.at(-1));
  }

  // A page's boxes share out their questions afresh, row by row or column by column.
  order(blank, way) {
    const own = this.regions.filter((region) => region.blank === blank && region.role !== "name");
    const ids = this.ids.filter((id) => own.some((region) => region.role === id));
    const [start, end, along] = way === "down" ? [0, 2, 1] : [1, 3, 0];
    const bands = [];
    for (const region of own.toSorted((a, b) => a.box[start] - b.box[start])) {
      const first = bands.at(-1)?.[0];
      if (first && region.box[start] < first.box[end] - 0.3 * (region.box[end] - region.box[start])) bands.at(-1).push(region);
      else bands.push([region]);
    }
    const ordered = bands.flatMap((band) => band.toSorted((a, b) => a.box[along] - b.box[along]));
    ordered.forEach((region, index) => (region.role = ids[index] ?? null));
  }
}
