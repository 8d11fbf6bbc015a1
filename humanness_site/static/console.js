// Asks before a step that cannot be undone, keeps counts fresh, and jumps to a marked moment.

addEventListener("click", (event) => {
  const asking = event.target.closest("[data-confirm]");
  if (asking && !confirm(asking.dataset.confirm)) event.preventDefault();
  const mark = event.target.closest("[data-moment]");
  if (mark) {
    const video = mark.closest("[data-clip]").querySelector("video");
    video.currentTime = Math.max(0, mark.dataset.moment - 1);
    video.play();
  }
});

async function refresh(part) {
  const response = await fetch(part.dataset.refresh);
  if (!response.ok || response.redirected) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (part.dataset.part) part.replaceWith(page.querySelector(part.dataset.part));
  else if (!part.contains(document.activeElement)) part.replaceChildren(...page.body.childNodes);
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, 3000));
  if (!document.hidden) await Promise.allSettled([...document.querySelectorAll("[data-refresh]")].map(refresh));
}
