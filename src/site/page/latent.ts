// The entry point of latent.js, the script that the pages of an exported site load.
import { defineElement } from "./element.js";

export { list, prepare, related, search, setRoot } from "./calls.js";

// A site generator may import this module on a server, where there are no custom elements.
if (typeof customElements !== "undefined") defineElement();
