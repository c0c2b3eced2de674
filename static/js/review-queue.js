// The groups still to check. A decision leaves the screen at once and is saved behind it, in order.

export class Queue {
  #saving = Promise.resolve();
  #history = [];
  unsaved = 0;

  // `post(kind, pairs)` talks to the server. `changed(problems)` is called whenever there is something new to show.
  constructor(groups, post, changed) {
    Object.assign(this, { groups, post, changed });
    this.total = this.left;
  }

  get current() {
    return this.groups[0];
  }

  get left() {
    return this.groups.reduce((sum, group) => sum + group.items.length, 0);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  pullOut(item) {
    const group = this.current;
    group.items = group.items.filter((each) => each !== item);
    this.groups.splice(1, 0, { ...group, items: [item] });
    this.changed();
  }

  skip() {
    this.groups.push(this.groups.shift());
    this.changed();
  }

  decide(action, text = "") {
    const step = { group: this.groups.shift(), changes: [], dropped: [] };
    this.#history.push(step);
    this.#save(async () => {
      const answers = step.group.items.map((item) => ["answer", `${item.id}:${item.version}`]);
      const reply = await this.post("settle", [["action", action], ["text", text], ...answers]);
      if (reply.changes) {
        step.changes = reply.changes;
        this.#learn(reply, step.group);
        step.dropped = this.#dropSettled(new Set(reply.waiting));
      } else if (this.#history.includes(step)) {
        // Nothing was saved, so the group comes back.
        this.#history.splice(this.#history.indexOf(step), 1);
        this.groups.unshift(step.group);
      }
      return reply.problems;
    });
  }

  undo() {
    const step = this.#history.pop();
    if (!step) return;
    this.groups.unshift(step.group);
    this.#save(async () => {
      const reply = await this.post("undo", step.changes.map((id) => ["change", id]));
      if (reply.changes) {
        this.groups.splice(1, 0, ...step.dropped);
        this.#learn(reply, step.group);
        this.#dropSettled(new Set(reply.waiting));
      }
      return reply.problems;
    });
  }

  #save(request) {
    this.unsaved += 1;
    this.changed([]);
    this.#saving = this.#saving.then(request).then((problems) => {
      this.unsaved -= 1;
      this.changed(problems.length ? problems : undefined);
    });
  }

  #learn(reply, decided) {
    for (const item of decided.items) item.version = reply.versions[item.id] ?? item.version;
    for (const group of this.groups) group.keys = reply.keys[group.question] ?? group.keys;
  }

  // What a colleague or a new key has settled. The group on screen stays, so that a key press never lands on another.
  #dropSettled(waiting) {
    const settled = this.groups.slice(1).filter((group) => !group.items.some((item) => waiting.has(item.id)));
    if (this.unsaved > 1) return [];
    this.groups = this.groups.filter((group) => !settled.includes(group));
    return settled;
  }
}
