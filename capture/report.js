// These files run together in one function, in every frame, in a world that the page cannot see.
// The console is the only channel that outlives a navigation. SECRET, set by the browser, tells our lines from the page's.
const isTop = window === top;
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const frameId = newId();
let documentId = isTop ? frameId : null; // changes with each route; a subframe cannot know it

function report(kind, details) {
  console.debug(SECRET + JSON.stringify({ kind, document: documentId, frame: frameId, isTop, ...details }));
}

const listeners = [];

// Passive, so scrolling never waits for us; and deaf to events that the page made up.
function listen(type, handler, target = window) {
  const trusted = (event) => event.isTrusted && handler(event);
  const attach = () => target.addEventListener(type, trusted, { capture: true, passive: true });
  listeners.push(attach);
  attach();
}

// document.open() drops every listener, and replaces the root element.
new MutationObserver(() => listeners.forEach((attach) => attach())).observe(document, { childList: true });
