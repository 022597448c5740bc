// What is visible of a document: its passages of text, and an outline in which the browser can find the article.
const NOT_TEXT = new Set(["script", "style", "noscript", "template", "textarea", "select", "svg", "rt", "iframe",
  "object", "video", "audio", "canvas"]);
const TYPED = "input,textarea,select,[contenteditable]:not([contenteditable=false]),[role=textbox]";
const DIALOG = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
const FURNITURE = `nav,footer,aside,menu,body>header,[role=navigation],[role=banner],[role=contentinfo],
  [role=complementary],[role=menu],[role=menubar],[role=search],.nav,.navbar,.menu,.sidebar,.footer,.breadcrumb,
  .breadcrumbs,#nav,#menu,#sidebar,#footer,#header,[id*=cookie-],[class*=cookie-banner],[class*=cookie-consent],${DIALOG}`;
const NOT_PROSE = "pre,math,button,label,[role=button]";
const OUTLINED = ["class", "id", "role", "itemprop"]; // the attributes that an extractor goes by
const MOST_OUTLINED = { rows: 150000, passages: 40000, characters: 2e6 };
// Where a passage stands, by the page's own markup. recording/outline.py has the same numbers.
const PLACE = { furniture: 0, elsewhere: 1, content: 2 };

// What the page calls its content: its main element, else its articles, else all of it.
function landmarksIn(root) {
  const shown = (selector) => [...own(root).querySelectorAll(selector)].filter((element) =>
    !own(own(element).parentElement)?.closest(selector) && isShown(element));
  const main = shown("main,[role=main]");
  const found = main.length ? main : shown("article");
  return new Set(found.length ? found : [root]);
}

const isShown = (element) => own(element).checkVisibility() || getComputedStyle(element).display === "contents";

function isOutOfSight(element, style) {
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  const floats = style.position === "absolute" || style.position === "fixed";
  // Text that holds its place further down is waiting to be faded in as the person gets there.
  if (style.opacity === "0") return floats || own(element).getBoundingClientRect().top < innerHeight;
  if (!floats && style.overflowY === "visible") return false;
  // Text meant for screen readers is put far to the side.
  const box = own(element).getBoundingClientRect();
  const isAside = document.dir !== "rtl" && box.right + scrollX < 0 && box.left + scrollX < -999;
  return isAside || (box.top + scrollY < -9000 && style.position === "absolute" && box.height < 900);
}

// A box of one pixel or none cuts off its content, but for what is positioned against something outside it.
// Returns the positions that escape the cut, or null where nothing is cut.
function escapesWithin(element, style, escapes) {
  if (escapes?.includes(style.position)) escapes = null;
  if (!escapes && style.overflowY !== "visible" && style.display !== "contents" && element !== document.body) {
    const box = own(element).getBoundingClientRect();
    if (box.width <= 1 || box.height <= 1) escapes = ["absolute", "fixed"];
  }
  return escapes && style.position !== "static" ? ["fixed"] : escapes;
}

function shownChildren(node) {
  const element = own(node);
  if (element.localName === "details" && !element.open) return [...element.querySelectorAll(":scope > summary")];
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = own(child).nextSibling) children.push(child);
  return children;
}

// What an element hands down to its content.
function contextWithin(node, style, outer, landmarks) {
  const element = own(node);
  const isFurniture = outer.row >= 0 && element.matches(FURNITURE);
  // Layouts name a wrapper after the sidebar that it holds, so a main element counts wherever it is.
  const isContent = landmarks.has(node) && (outer.place !== PLACE.furniture || element.localName !== "article");
  return {
    element: node,
    place: isContent ? PLACE.content : isFurniture ? PLACE.furniture : outer.place,
    escapes: escapesWithin(node, style, outer.escapes),
    isTyped: outer.isTyped || style.webkitUserModify !== "read-only" || element.matches(TYPED),
    isLink: outer.isLink || (element.localName === "a" && element.hasAttribute("href")),
    isHeading: outer.isHeading || /^h[1-3]$/.test(element.localName),
    isProse: outer.isProse && !element.matches(NOT_PROSE),
  };
}

function attributesOf(element) {
  const attributes = {};
  for (const name of OUTLINED) {
    const value = element.getAttribute(name);
    if (value) attributes[name] = value.slice(0, 300);
  }
  if (element.localName === "a" && element.hasAttribute("href")) attributes.href = "/";
  return attributes;
}

// A passage is the text between two edges of blocks. Its `prose` leaves out what was typed, code and controls.
// A row is [parent's row, tag, attributes] or [parent's row, passage, text, whether typed], and `rows` is null past
// the limits. Yields now and then, so that a long page can be read in slices between frames.
function* readVisible(root, onShadowRoot) {
  const landmarks = landmarksIn(root);
  const passages = [];
  let rows = [];
  let characters = 0;
  let passage = null;
  const addRow = (row, size) => {
    if (rows && (rows.push(JSON.stringify(row)) > MOST_OUTLINED.rows || (characters += size) > MOST_OUTLINED.characters)) rows = null;
    return rows ? rows.length - 1 : 0;
  };

  function addText(node, { element, row, place, isTyped, isLink, isHeading, isProse }) {
    const text = node.data;
    if (!passage && !/\S/.test(text)) return;
    if (!passage) passages.push((passage = { text: "", prose: "", node, element, place, isHeading, isOnlyLinks: true }));
    passage.text += text;
    passage.prose += isProse && !isTyped ? text : ",";
    passage.isOnlyLinks &&= isLink || !/[^\s\d|·•»›\/,-]/.test(text);
    // What was typed keeps its length and place, and stays in the page.
    addRow([row, passages.length - 1, isTyped ? text.replace(/\S/g, "x") : text, +isTyped], text.length);
  }

  const isTyped = ancestorsOf(root).some((element) => own(element).matches(TYPED));
  const waiting = [[root, { row: -1, place: PLACE.elsewhere, isTyped, isProse: true }]];
  for (let steps = 1; waiting.length; steps++) {
    if (steps % 200 === 0) yield;
    const [node, outer] = waiting.pop();
    if (!node) passage = null;
    else if (node instanceof Text) addText(node, outer);
    if (!(node instanceof Element)) continue;
    const element = own(node);
    if (NOT_TEXT.has(element.localName)) continue;
    const style = getComputedStyle(node);
    if (isOutOfSight(node, style)) continue;
    if (element.shadowRoot) onShadowRoot(element.shadowRoot);
    const context = contextWithin(node, style, outer, landmarks);
    const attributes = attributesOf(element);
    const tag = context.place === PLACE.furniture && element.matches(DIALOG) ? "dialog" : element.localName;
    context.row = addRow([outer.row, tag, attributes], attributes.class?.length ?? 0);
    if ((style.display !== "inline" && style.display !== "contents") || element.localName === "br") {
      passage = null;
      waiting.push([null]);
    }
    const showsText = !context.escapes && style.visibility === "visible" && style.fontSize !== "0px";
    for (const child of shownChildren(node).reverse()) {
      if (child instanceof Element || (child instanceof Text && showsText)) waiting.push([child, context]);
    }
  }
  return { passages, rows: passages.length > MOST_OUTLINED.passages ? null : rows };
}
