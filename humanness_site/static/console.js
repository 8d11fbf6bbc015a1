// Closes a question without a reload, keeps counts and jobs fresh, and jumps to a marked moment.

const asked = () => document.querySelector(".confirm[open]");

function goBack(question) {
  question.open = false;
  question.querySelector("summary").focus();
}

addEventListener("keydown", (event) => event.key === "Escape" && asked() && goBack(asked()));
// The keyboard stays with an open question, unless a field of its form has yet to be filled in.
addEventListener("focusin", (event) => asked()?.contains(event.target) === false && asked().querySelector("[data-cancel]").focus());
addEventListener("invalid", () => asked() && goBack(asked()), true);

addEventListener("click", (event) => {
  if (event.target.closest(".confirm [data-cancel]")) {
    event.preventDefault();
    goBack(asked());
  }
  const mark = event.target.closest("[data-moment]");
  if (mark) {
    const video = mark.closest("[data-clip]").querySelector("video");
    video.currentTime = Math.max(0, mark.dataset.moment - 1);
    video.play();
  }
});

// Without its forms' tokens, which differ in every answer.
const markupOf = (part) => part.innerHTML.replace(/"csrfmiddlewaretoken" value="\w*"/g, "").trim();

async function refresh(part) {
  const response = await fetch(part.dataset.refresh);
  // A job that has been erased says so with a 404.
  if (!(response.ok || (response.status === 404 && part.dataset.job)) || response.redirected) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (part.dataset.part) part.replaceWith(page.querySelector(part.dataset.part));
  else if (!part.contains(document.activeElement) && !part.contains(asked()) && markupOf(part) !== markupOf(page.body)) part.replaceChildren(...page.body.childNodes);
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, document.querySelector("[data-job][data-refresh]") ? 1000 : 3000));
  if (!document.hidden) await Promise.allSettled([...document.querySelectorAll("[data-refresh]")].map(refresh));
}
