// Where a judge can no longer send a verdict that they had chosen: forgets it, and says so.
import { Memory } from "./memory.js";

const draft = new Memory("localStorage", "verdict");
const { last } = draft;
if (last) {
  draft.forget(last.code);
  document.getElementById("stranded")?.toggleAttribute("hidden", Boolean(last.sent));
}
