// "Stop playing" asks first. Not with confirm(), which would hold the page still while its match goes on.

const [button, question, goOn] = ["stop", "stopping", "go-on"].map((id) => document.getElementById(id));

function ask(open) {
  question.hidden = !open;
  button.setAttribute("aria-expanded", open);
  (open ? goOn : button).focus();
}

button.addEventListener("click", () => ask(question.hidden));
goOn.addEventListener("click", () => ask(false));
addEventListener("keydown", (event) => event.key === "Escape" && !question.hidden && ask(false));
