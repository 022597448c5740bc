// The main text of a view: where to look for it, and which passages it is. The browser picks them from an outline.
const SHORTEST_POST = 600; // characters of a dialog that a page opens with, if it is to be what the person came for
const LONGEST_SHELL = 1000; // characters, apart from links, of a page that only surrounds a frame
const PIECE = 100000; // characters of an outline in one report, which neither the page nor the window then feels
const CONSENT = /cookie|consent|gdpr/i;

// What a view knows of its text. `behind` is a piece of the text that the route before showed.
function newText(before) {
  const middle = before && middleOf(before.main)?.node;
  const behind = before?.overlay && isStillThere(before.behind) ? before.behind : middle && { node: middle, data: middle.data };
  return { behind, root: null, overlay: null, passages: [], whole: null, asked: null, kept: null, main: [], isArticle: false };
}

const middleOf = (passages) => passages[passages.length >> 1];
const isStillThere = (piece) =>
  Boolean(piece?.node.isConnected && piece.node.data === piece.data && isShown(parentOf(piece.node)));

// An element in the middle of the main text. What scrolls that text is among its ancestors.
const mainElement = () => middleOf(view.text.main)?.element ?? view.text.root ?? document.body;

// The element with which the article ends, if the page has one and goes on with other text, such as comments.
function articleEnd() {
  const { isArticle, main, passages } = view.text;
  return isArticle && main.at(-1) !== passages.at(-1) ? main.at(-1).element : null;
}

function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = own(element)?.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
  return element;
}

// A dialog is the page if a route opened it over the text before, or if the page began with it and it is long.
function findOverlay(text) {
  const isOver = isStillThere(text.behind);
  if (!isOver && text.passages.length && !text.overlay) return null;
  const around = ancestorsOf(elementAt(innerWidth / 2, innerHeight / 2));
  const overlay = around.find((element) => own(element).matches(DIALOG)) ?? document.querySelector(":modal")
    ?? (isOver ? around.find((element) => getComputedStyle(element).position === "fixed") : null);
  if (!overlay || (isOver && ancestorsOf(text.behind.node).includes(overlay))) return null;
  const { id, className, innerText = "" } = own(overlay);
  // A post may be about cookies, but not one that came unasked.
  if (CONSENT.test(`${id} ${className} ${isOver ? "" : innerText}`)) return null;
  const isPost = isOver ? innerText.trim() || own(overlay).querySelector("iframe") : innerText.length >= SHORTEST_POST;
  return isPost ? overlay : null;
}

// The passages that the page's markup calls its content, which stand in until the browser has answered.
function markedContent(passages) {
  const best = passages.reduce((most, { place }) => Math.max(most, place), PLACE.furniture);
  return passages.filter(({ place }) => place === best);
}

// What is visible now, or null if a route's dialog has closed: the feed behind it is not this view's.
function* readText(text, onShadowRoot) {
  const overlay = findOverlay(text);
  if (text.overlay && !overlay && isStillThere(text.behind)) return null;
  const root = overlay ?? (view.article?.isConnected ? view.article : document.body);
  const visible = root ? yield* readVisible(root, onShadowRoot) : { passages: [], rows: [] };
  const marked = markedContent(visible.passages);
  return { ...visible, root, overlay, marked, markedText: marked.map((passage) => passage.text).join("\n") };
}

const escaped = (half) => `\\u${half.charCodeAt(0).toString(16)}`; // a piece may end in half a character

// Takes over what was read, and asks the browser for the main text if that may have changed.
function* adoptText(text, { root, overlay, passages, rows, marked }) {
  // A clock or a counter does not make it another text.
  let whole = "";
  for (const [number, passage] of passages.entries()) {
    if (number % 1000 === 0) yield;
    whole += `${passage.place} ${passage.text.replace(/\d+/g, "0")}\n`;
  }
  if (whole !== text.whole || passages.length !== text.passages.length) {
    yield;
    const words = [];
    for (const passage of passages) if (words.push(yield* countWords(passage.text)) % 100 === 0) yield;
    const about = passages.map(({ place, isOnlyLinks }, number) => [words[number], place, +isOnlyLinks]);
    const markedWords = about.reduce((sum, [count, place]) => sum + (place === marked[0].place ? count : 0), 0);
    yield;
    const outline = rows?.length ? `[${JSON.stringify(about)},[${rows}]]` : "";
    const [id, owner] = [newId(), ownerId()];
    for (let at = 0; at < outline.length; at += PIECE) {
      if (outline.length > PIECE) yield;
      report("outline", { document: owner, id, piece: outline.slice(at, at + PIECE).replace(/[\ud800-\udfff]/g, escaped) });
    }
    Object.assign(text, { whole, kept: null, isArticle: false, asked: id });
    report("text", { document: owner, id, markedWords, isNarrowed: root === view.article, url: isTop ? null : location.href });
  }
  Object.assign(text, { root, overlay, passages, main: text.kept?.map((number) => passages[number]) ?? marked });
}

// `kept` is null where the page's markup is to decide. Returns whether the answer is to the latest question.
function takeAnswer(text, id, kept, isArticle) {
  if (id !== text.asked) return false;
  Object.assign(text, { kept, isArticle, asked: null, main: kept?.map((number) => text.passages[number]) ?? text.main });
  return true;
}

// The frame that a page with little text of its own is a shell for: the largest of a frameset, or one that fills half
// of the first screen. A frame of another site cannot be reached from here, so the browser finds it by its size.
function findFillingFrame({ root, overlay, marked }) {
  if (marked.reduce((sum, passage) => sum + (passage.isOnlyLinks ? 0 : passage.text.length), 0) > LONGEST_SHELL) return null;
  let [found, largest] = [null, document.body?.localName === "frameset" ? 0 : (innerWidth * innerHeight) / 2];
  if (overlay) largest /= 4;
  const isNotice = (frame) => CONSENT.test(`${frame.id} ${frame.className} ${frame.title}`) || (!overlay && frame.closest(DIALOG));
  for (const frame of own(root)?.querySelectorAll("iframe,frame") ?? []) {
    const { left, right, top, bottom } = frame.getBoundingClientRect();
    const above = overlay ? 0 : scrollY;
    const across = Math.min(right, innerWidth) - Math.max(left, 0);
    const area = Math.max(0, across) * (Math.min(bottom + above, innerHeight) - Math.max(top + above, 0));
    if (area > largest && isInSight(frame) && !isNotice(frame)) [found, largest] = [frame, area];
  }
  if (!found) return null;
  const style = getComputedStyle(found);
  const padding = (...sides) => sides.reduce((sum, side) => sum + parseFloat(style[`padding${side}`]), 0);
  return {
    document: ownerId(),
    width: found.clientWidth - padding("Left", "Right"),
    height: found.clientHeight - padding("Top", "Bottom"),
    scrolls: found.clientHeight < 1.5 * innerHeight, // a taller one is scrolled with the page around it
  };
}
