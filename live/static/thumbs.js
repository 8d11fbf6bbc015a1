// A phone's buttons, as the keys that they stand for. A thumb may slide from one arrow to the next.

const DEAD_ZONE = 0.08; // of the arrows' width, around their middle
const STICKINESS = 1.25; // how far past a diagonal a thumb must go before the direction changes

// By the thumb's place around the middle, so that one which misses a button or slides off it still steers.
function arrowAt(pad, event, held) {
  const box = pad.getBoundingClientRect();
  const [x, y] = [event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2];
  if (Math.hypot(x, y) < DEAD_ZONE * box.width) return null;
  const [across, along] = [x < 0 ? "ArrowLeft" : "ArrowRight", y < 0 ? "ArrowUp" : "ArrowDown"];
  const pull = (code, distance) => Math.abs(distance) * (code === held ? STICKINESS : 1);
  return pull(across, x) > pull(along, y) ? across : along;
}

function buttonAt(pad, event) {
  return document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-key]")?.dataset.key ?? null;
}

const KEY_AT = { arrows: arrowAt, use: () => "Space" }; // by the pad's id. A game's own buttons are just as they look

export class Thumbs {
  #thumbs = new Map(); // by pointer: the pad that it came down on, and the key that it holds
  #on;

  constructor(handlers) {
    this.#on = handlers;
    for (const pad of document.querySelectorAll(".pad:not(.tags)")) {
      const follow = (event) => {
        const thumb = this.#thumbs.get(event.pointerId);
        if (thumb) this.#hold(thumb, (KEY_AT[pad.id] ?? buttonAt)(pad, event, thumb.code));
      };
      pad.addEventListener("pointerdown", (event) => {
        pad.setPointerCapture(event.pointerId);
        this.#thumbs.set(event.pointerId, { code: null });
        follow(event);
      });
      pad.addEventListener("pointermove", follow);
      for (const type of ["pointerup", "pointercancel"]) {
        pad.addEventListener(type, ({ pointerId }) => {
          if (this.#thumbs.has(pointerId)) this.#hold(this.#thumbs.get(pointerId), null);
          this.#thumbs.delete(pointerId);
        });
      }
    }
    for (const button of document.querySelectorAll("[data-tag]")) {
      // While another finger is down, a browser sends no click. A keyboard sends nothing else.
      button.addEventListener("pointerdown", () => handlers.tagged(button.dataset.tag));
      button.addEventListener("click", (event) => event.detail || handlers.tagged(button.dataset.tag));
    }
    for (const pad of document.querySelectorAll(".pad")) {
      // Safari zooms on a double tap, and shows its magnifier on a long one, whatever the styles say.
      pad.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
      pad.addEventListener("contextmenu", (event) => event.preventDefault());
    }
  }

  // When play starts or resumes, the server knows of no key that is already held.
  pressAgain() {
    for (const { code } of this.#thumbs.values()) if (code) this.#on.key(code, true);
  }

  #hold(thumb, code) {
    const before = thumb.code;
    if (code === before) return;
    thumb.code = code;
    if (before && ![...this.#thumbs.values()].some((other) => other.code === before)) this.#press(before, false);
    if (code) this.#press(code, true);
  }

  #press(code, down) {
    document.querySelector(`[data-key=${code}]`).classList.toggle("held", down);
    this.#on.key(code, down);
  }
}
