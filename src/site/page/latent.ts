// latent.js: the entry of an exported site.
import { defineElement } from "./element.js";

export { list, prepare, related, search, setRoot } from "./calls.js";

// A site's generator may import this module where there is no page.
if (typeof customElements !== "undefined") defineElement();
