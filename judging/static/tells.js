// The questions after a verdict: how sure, and what gave away each player that was called a bot.

export class Tells {
  #panel;

  constructor(panel, player) {
    this.#panel = panel;
    for (const slider of panel.querySelectorAll("[type=range]")) {
      slider.addEventListener("input", () => {
        slider.name = slider.dataset.name; // a slider that was never moved is no answer
        slider.closest("label").querySelector("output").value = `${Number(slider.value).toFixed(1)} s`;
        player.seek(Number(slider.value));
      });
    }
  }

  // `humans` holds the positions that the verdict calls human, or is null. False if there is nothing to ask.
  open(ballot, humans) {
    for (const part of this.#panel.querySelectorAll("fieldset")) {
      const position = Number(part.dataset.position);
      const applies = humans && (!position || (position <= ballot.players && !humans.includes(position)));
      part.hidden = part.disabled = !applies;
    }
    for (const slider of this.#panel.querySelectorAll("[type=range]")) slider.max = ballot.seconds;
    const first = this.#panel.querySelector("fieldset:not([hidden]) input");
    this.#panel.hidden = !first;
    first?.focus();
    return Boolean(first);
  }

  close() {
    this.#panel.hidden = true;
    this.#panel.closest("form").reset();
    for (const slider of this.#panel.querySelectorAll("[type=range]")) slider.removeAttribute("name");
    for (const output of this.#panel.querySelectorAll("output")) output.value = "";
  }
}
