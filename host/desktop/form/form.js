/** @typedef {{ message: string, hint?: string }} Trouble */
/** @typedef {{ address: string | null, trouble: Trouble | null }} Choice */
/**
 * @typedef {{ place: RadioNodeList, remote: HTMLFieldSetElement, address: HTMLInputElement, token: HTMLInputElement,
 *   trouble: HTMLOutputElement, connect: HTMLButtonElement }} Fields
 */

/** @type {<T>(command: string, args?: object) => Promise<T>} */
const invoke = Reflect.get(window, "__TAURI__").core.invoke;
const form = document.forms[0];
const fields = /** @type {HTMLFormControlsCollection & Fields} */ (form.elements);

/** @param {Trouble | string | null} trouble */
function tell(trouble) {
  const lines = typeof trouble === "string" ? [trouble] : [trouble?.message, trouble?.hint];
  fields.trouble.value = lines.filter(Boolean).join("\n");
}

function arrange() {
  fields.remote.disabled = fields.place.value === "local";
}

form.addEventListener("change", arrange);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  tell(null);
  fields.connect.disabled = true;
  fields.connect.textContent = "Connecting…";
  const address = fields.remote.disabled ? null : fields.address.value;
  await invoke("choose", { address, token: fields.token.value }).catch(tell);
  fields.connect.disabled = false;
  fields.connect.textContent = "Connect";
});

/** @type {Choice} */
const choice = await invoke("choice");
if (choice.address) {
  fields.place.value = "remote";
  fields.address.value = choice.address;
  fields.token.placeholder = "As before";
}
arrange();
tell(choice.trouble);
/** @type {HTMLInputElement | null} */ (form.querySelector(":checked"))?.focus();
document.title = "Connect to Calzone";
