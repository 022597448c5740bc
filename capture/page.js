// The top document, or a frame that fills it: when a view begins, and its title, text and depth as they change.
const SETTLE = 400; // ms after a change, so that measuring stays off the load path
const SLICE = 6; // ms of work between frames
const REST = 250; // a page that never stops changing is left alone this many times as long as measuring it took
const LAST_LOOK = 30; // ms for which a page that is being left may be held up
const STALE_FOR = 5000; // ms in which a new route may still show the last one's text

const [arrival] = performance.getEntriesByType("navigation");
// A blank pop-up that its opener writes into takes the opener's address, but is not that page.
const isWritten = !/^\w+:\/\//.test(arrival?.name ?? "") && Boolean(opener);
let view = null;
let filled = null; // in a frame, the top document that it fills
const ownerId = () => documentId ?? filled;
let timer = 0;
let restUntil = 0;

function beginView(how, identity = newIdentity()) {
  // Routers change the address first and the content later.
  const stale = view?.sample ? { sample: view.sample, until: performance.now() + STALE_FOR } : null;
  view = { ...identity, stale, text: newText(view?.text), sample: "", changed: true, cost: 0 };
  const isReturn = how === "load" ? arrival?.type === "back_forward" : how === "reload" || how === "traverse";
  beginDepth(isReturn && view.address === location.href);
  if (isTop) report("open", { ...(isWritten ? { url: "about:blank", titled: false } : openingOf(view)), how });
}

function* measuring(isLast) {
  const measured = view;
  measured.changed = false;
  watch(document);
  yield* findSecretFields();
  yield;
  if (isTop && measured === view) identify();
  yield;
  const read = yield* readText(view.text, watch);
  if (measured !== view || !read) return;
  const text = read.markedText;
  if (view.stale && text.includes(view.stale.sample) && performance.now() < view.stale.until && !isLast) {
    view.changed = true;
    return;
  }
  const middle = text.length >> 1;
  Object.assign(view, { stale: null, sample: text.length > 200 ? text.slice(middle, middle + 100) : "" });
  yield;
  yield* reportAccount();
  yield;
  if (isTop) {
    describeIdentity();
    report("look", { title: titleOfView() });
  }
  const filling = findFillingFrame(read);
  if (JSON.stringify(filling) !== JSON.stringify(view.filling ?? null)) report("filled", { document: ownerId(), filling });
  view.filling = filling;
  if (filling && !isTop) return;
  yield* adoptText(view.text, read);
  findDepth();
}

function findDepth() {
  const [end, alone] = [articleEnd(), view.article?.isConnected ? view.article : null];
  followDepth({ middle: mainElement(), first: end ? view.text.main[0].element : alone, last: end ?? alone, overlay: view.text.overlay });
}

function sendContent() {
  view.owesContent = Boolean(view.text.asked);
  if (view.owesContent || !view.text.root) return;
  const [landmark] = landmarksIn(view.text.root);
  const content = JSON.stringify(readContent(view.text.main, landmark, seenTo()),
    (_, value) => (typeof value === "string" ? value.toWellFormed() : value)); // a cut may halve an emoji
  report("content", { document: ownerId(), content });
}

function hearAnswer(...answer) {
  if (!view || !takeAnswer(view.text, ...answer)) return;
  if (!isTop) depth.share = undefined; // what the frame said before it was known to hold the main text was passed over
  findDepth();
  if (view.owesContent) sendContent();
}

let work = null;

function measureInSlices(spent = 0) {
  const began = performance.now();
  work ??= measuring(false);
  let done = false;
  while (!done && performance.now() - began < SLICE) done = work.next().done;
  spent += performance.now() - began;
  if (!done) return void (timer = setTimeout(measureInSlices, 0, spent));
  view.cost = spent;
  [work, timer, restUntil] = [null, 0, performance.now() + Math.min(15000, spent * REST)];
  if (view.changed) measureSoon();
}

function measureSoon() {
  view.changed = true;
  if (timer || document.hidden) return;
  timer = setTimeout(measureInSlices, Math.max(SETTLE, view.stale ? 0 : restUntil - performance.now()));
}

function stopMeasuring() {
  clearTimeout(timer);
  [work, timer] = [null, 0];
}

function measureNow() {
  if (!view.changed && !work) return;
  stopMeasuring();
  finish(measuring(true));
}

// The next page waits for this, so a long page keeps the figure that it has.
function measureOnLeaving() {
  if ((!view.changed && !work) || (view.cost > LAST_LOOK && view.text.passages.length > 100)) return;
  stopMeasuring();
  const [steps, until] = [measuring(true), performance.now() + LAST_LOOK];
  for (let taken = 0; !steps.next().done; taken++) if (taken > 10 && performance.now() > until) return;
}

function watchText() {
  for (const type of ["DOMContentLoaded", "visibilitychange", "scrollend", "resize"]) listen(type, measureSoon);
  // Styles show text with no change to the document.
  for (const type of ["load", "animationend", "transitionend"]) listen(type, measureSoon);
  listen("pagehide", measureOnLeaving);
}

let lookedFor = null;

// Frames are many, and mostly advertisements, so one measures itself only once the browser names its size.
function measureFrame({ document: owner, width, height }) {
  // The way out of a framed site may be in any of its frames.
  if (document.readyState !== "loading" && lookedFor !== owner) {
    lookedFor = owner;
    finish(reportAccount());
  }
  if (owner === filled || Math.abs(innerWidth - width) > 2 || Math.abs(innerHeight - height) > 2) return;
  if (!view) watchText();
  stopMeasuring();
  [filled, view, restUntil] = [owner, null, 0];
  beginView();
  if (hasTimers) measureSoon();
  else if (document.readyState === "loading") filled = null; // it is asked again once it has loaded
  else measureNow();
}

// One change is enough to know; watching on would slow the page.
const changes = new MutationObserver(() => {
  changes.disconnect();
  measureSoon();
});
const watch = (root) =>
  changes.observe(root, { childList: true, subtree: true, characterData: true, attributes: true });

const MOST_PDF_BYTES = 30e6;

// From the cache, where the viewer's own request left it.
async function sendPdf() {
  const file = await (await fetch(location.href, { cache: "force-cache", redirect: "error" })).blob();
  if (file.size > MOST_PDF_BYTES) return;
  const reader = new FileReader();
  reader.onload = () => report("pdf-file", { file: reader.result.slice(reader.result.indexOf(",") + 1) });
  reader.readAsDataURL(file);
}

function finish(steps) {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

let hasTimers = false; // a document that may run no scripts has none
setTimeout(() => (hasTimers = true));

if (isTop) beginView(arrival?.type === "reload" ? "reload" : "load");
if (isTop && arrival?.responseStatus && /^https?:/.test(arrival.name)) report("status", { error: arrival.responseStatus >= 400 });

if (document.contentType === "application/pdf") {
  report("pdf");
  // The viewer draws in a frame of its own, and is asked only after its words have been counted.
  const drawn = () => JSON.stringify({ document: documentId, text: "", fields: [] });
  globalThis.ifusion = { sendPdf, drawn, wordsIn: (text) => finish(countWords(text)) };
} else if (isTop) {
  watchText();
  setTimeout(() => view.text.passages.length || measureSoon(), 2000); // a document may never finish loading
  globalThis.ifusion = {
    measureNow,
    drawn: (needsText) => drawn(needsText, hasTimers),
    measureIfUnable: () => hasTimers || measureNow(),
    takeAnswer: hearAnswer,
    sendContent,
    restartDepth,
  };
} else {
  listen("DOMContentLoaded", () => report("frame"));
  globalThis.ifusion = {
    measureFrame,
    takeAnswer: hearAnswer,
    sendContent: (frame) => frame === frameId && sendContent(),
    restartDepth,
  };
}
