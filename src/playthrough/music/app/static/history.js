// The choices made so far, for undo and redo.

const LONGEST = 200;

export class History {
  constructor({ steps = [{}], at = 0 } = {}) {
    this.steps = steps;
    this.at = at;
  }

  get current() {
    return this.steps[this.at];
  }

  canMove(by) {
    return this.at + by in this.steps;
  }

  move(by) {
    return new History({ steps: this.steps, at: this.at + by });
  }

  with(choices) {
    const steps = [...this.steps.slice(0, this.at + 1), choices].slice(-LONGEST);
    return new History({ steps, at: steps.length - 1 });
  }
}
