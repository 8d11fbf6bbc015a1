// On the debrief: says so if a verdict was chosen and never sent, and the judge can no longer send it.
import { Memory } from "./memory.js";

const draft = new Memory("localStorage", "verdict");
const { last } = draft;
if (last) {
  draft.forget(last.code);
  document.getElementById("stranded").hidden = Boolean(last.sent);
}
