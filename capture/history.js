// When a change of address within the top document begins a view, and when it only names the view's page better.
const FOLLOW = { first: 30, every: 200, times: 20 }; // ms, and how often: pages change the address first, the rest later
const EARLY_LOOKS = 4; // measurements in which a page is still loading what names it
const EARLY = 3000; // ms in which an untouched page that replaces its address only tidies it

const withoutAnchor = (url) => url.replace(/#(?![/!]).*/, "").replace(/(#[/!][^#]*)#.*/, "$1");
const fragmentOf = (url) => url.match(/#.+/)?.[0] ?? "";
const addressOf = (url) => url.split("#")[0] + (isRoute(fragmentOf(url)) ? routeOf(fragmentOf(url)) : "");
const placeOf = (url) => url.replace(/\?[^#]*/g, "");

let lastHref = location.href;
let isWiki = false;
let following = 0;

// The part of a view that says which page it is. `article` is the element that holds it, if others share the document.
function newIdentity(heading, article) {
  const wikiTitle = heading ? location.hash.split(":")[0] : "";
  const href = location.href;
  isWiki ||= Boolean(heading);
  article ??= heading?.closest(ARTICLE);
  return { href, address: withoutAnchor(href), heading, wikiTitle, article, began: performance.now(), looks: 0 };
}

const openingOf = ({ href, address, wikiTitle }) => ({ url: wikiTitle ? address + wikiTitle : href, titled: Boolean(wikiTitle) });

// After replaceState the title may be another page's, while the view keeps the page that it began with.
function titleOfView() {
  if (view.title && addressOf(view.address) !== addressOf(location.href)) return null;
  view.title = document.title;
  const heading = view.heading?.textContent.trim() ?? "";
  return (view.title.includes(heading) ? view.title : `${heading} – ${view.title}`).slice(0, 1000);
}

function turnTo(how, heading, article) {
  clearTimeout(following);
  following = 0;
  stopMeasuring();
  [documentId, restUntil, hasSecretField] = [newId(), 0, false];
  beginView(how, newIdentity(heading, article));
  measureSoon();
}

// Only now is it known that the view's article ends where the next begins.
function turnToNext(how, { left, reached }) {
  if (left && !view.article) {
    Object.assign(view, { article: left, changed: true });
    measureNow();
    view.text.asked = null; // the answer would come too late for this view
    sendContent();
  }
  turnTo(how, null, reached);
}

// Whether the address has changed by more than its query, and it is still open what that means.
const mayBeNext = () => Boolean(following) && placeOf(location.href) !== placeOf(view.href);

// Before each measurement. What a fragment means shows only once the page has been drawn.
function identify() {
  view.article ??= firstOfSeveral(view.isTouched ? view.headings : null);
  if (view.looks >= EARLY_LOOKS || view.wikiTitle) return;
  const heading = location.href === view.href ? wikiHeading(location.hash, null, isWiki) : null;
  const address = addressOf(view.href);
  if (heading) {
    const { wikiTitle, article } = newIdentity(heading);
    Object.assign(view, { heading, wikiTitle, article });
  } else if (address === view.address) return;
  view.address = address;
  report("address", { url: address + view.wikiTitle, titled: Boolean(heading) });
}

// After each measurement that found the view's own text.
function describeIdentity() {
  if (!following || !view.headings) view.headings = shownHeadings();
  const isStillHere = placeOf(view.address) === placeOf(addressOf(location.href));
  if (view.looks++ < EARLY_LOOKS && isStillHere && !view.wikiTitle) reportCanonical(view.tidied);
}

function followChange(how, times) {
  following = 0;
  const address = addressOf(location.href);
  if (address !== addressOf(view.address)) {
    const next = how === "replace" && view.looks ? nextArticle(view, address) : null;
    if (next) return turnToNext(how, next);
  } else if (!isRoute(location.hash) && location.hash.split(":")[0] !== view.wikiTitle && location.href !== view.href) {
    const heading = wikiHeading(location.hash, view.headings, isWiki);
    if (heading || (view.wikiTitle && !location.hash)) return turnTo(how, heading);
  } else return;
  if (times) following = setTimeout(followChange, FOLLOW.every, how, times - 1);
}

function followHistory({ navigationType: how }) {
  const [before, address] = [addressOf(lastHref), addressOf(location.href)];
  if (lastHref === location.href) return;
  lastHref = location.href;
  if (address !== before && how !== "replace") {
    const isByScrolling = how === "push" && view.looks && isScrolling();
    return turnToNext(how, (isByScrolling && nextArticle(view, address)) || {});
  }
  if (how === "replace" && !view.isTouched && (!view.looks || performance.now() - view.began < EARLY)) {
    if (address.split("#")[0] !== view.address.split("#")[0]) view.tidied = address;
    else if (view.looks < EARLY_LOOKS && !view.wikiTitle) {
      view.href = location.href; // a router's way to its first route
      return identify();
    }
  }
  clearTimeout(following);
  following = setTimeout(followChange, FOLLOW.first, how, FOLLOW.times);
}

if (isTop && globalThis.navigation && document.contentType !== "application/pdf") {
  listen("currententrychange", followHistory, navigation);
  // A route that is left before it was ever measured gets its one chance now.
  listen("navigate", (event) => event.destination.sameDocument && !view.looks && document.readyState === "complete"
    && (event.navigationType !== "replace" || view.isTouched) && measureOnLeaving(), navigation);
  for (const type of ["pointerdown", "keydown", "wheel"]) listen(type, () => (view.isTouched = true));
}
