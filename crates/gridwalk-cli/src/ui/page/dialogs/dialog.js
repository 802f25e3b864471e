// What the dialogs that ask a question share.

import { faultOf } from "../api.js";
import { sentence } from "../panels/words.js";

/** Shows it until its form is sent and `answer` has taken it, or gives null if it is closed before.
 * @template T @param {HTMLDialogElement} dialog @param {() => T | Promise<T>} answer @returns {Promise<T | null>} */
export function ask(dialog, answer) {
  const note = dialog.querySelector("[role=alert]");
  note?.replaceChildren();
  dialog.querySelector("button.close")?.addEventListener("click", () => dialog.close(), { once: true });
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    // The event comes late, when the next question may have opened the dialog again.
    dialog.onclose = () => dialog.open || resolve(null);
    dialog.onsubmit = async (event) => {
      event.preventDefault();
      try {
        resolve(await answer());
        dialog.close();
      } catch (caught) {
        note?.replaceChildren(...sentence(faultOf(caught).message));
      }
    };
  });
}
