// Tells a press that scrolls from a click: on the browser's scrollbar, on one that the page draws, or dragging the page.
const OVERLAY_BAR = 16; // pixels; a scrollbar that floats over the content takes no room of its own
const DRAWN_BAR = 40; // pixels, at its widest
const DRAG = 4; // pixels that the pointer travels before it is no click
const BAR_ANSWERS = 400; // ms in which a drawn scrollbar acts on a click in its track
const CONTROL = "a[href],button,input,label,summary,[role=button]";

let press = null; // the latest: { down, latest, target, inputAt, isHeld, mayBeOnBar, scrolls }

function isOnScrollbar(event, target) {
  if (!(target instanceof HTMLElement)) return false;
  const isRoot = target === document.documentElement;
  const box = own(isRoot ? document.scrollingElement ?? target : target);
  const [x, y] = isRoot ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  const style = getComputedStyle(target);
  if (!isRoot && !SCROLLABLE.test(style.overflowX + style.overflowY)) return false;
  const edge = (inner, outer) => (outer - inner < 4 ? inner - OVERLAY_BAR : inner);
  const right = edge(box.clientWidth, isRoot ? innerWidth : box.offsetWidth);
  const bottom = edge(box.clientHeight, isRoot ? innerHeight : box.offsetHeight);
  const beside = x >= right || (style.direction === "rtl" && x < OVERLAY_BAR);
  return (beside && box.scrollHeight > box.clientHeight) || (y >= bottom && box.scrollWidth > box.clientWidth);
}

const boxOf = (element) => element === document.scrollingElement
  ? new DOMRect(0, 0, innerWidth, innerHeight) : own(element).getBoundingClientRect();

function isNear({ clientX: x, clientY: y }, { left, right, top, bottom }, margin = 0) {
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}

// Where a scrollbar for that axis would be drawn.
function isAlongEdge(event, element, axis) {
  const box = boxOf(element);
  const edge = axis === ACROSS ? box.bottom - event.clientY : (runsLeft(element) ? box.left : box.right) - event.clientX;
  return isNear(event, box, DRAWN_BAR) && Math.abs(edge) < DRAWN_BAR;
}

function isThumb(element) {
  const { width, height } = own(element).getBoundingClientRect();
  return Math.min(width, height) <= DRAWN_BAR && !own(element).textContent.trim();
}

// Whether this movement is the first that the latest press has made.
function followsPress({ element, axis, slides }) {
  if (!press || press.scrolls || press.down.pointerType === "touch" || press.down.button !== 0) return false;
  const { down, latest, target } = press;
  const isTicker = down.timeStamp - movedItselfAt.get(element) < AT_REST;
  if (inputAt > press.inputAt || isEditable(target) || isTicker) return false;
  if (press.isHeld && Math.abs(latest[axis.pointer] - down[axis.pointer]) >= DRAG) {
    // A selection that is dragged past the edge scrolls too.
    const isSelecting = getSelection()?.type === "Range" && !isThumb(target);
    return !isSelecting && (slides || isNear(down, boxOf(element), DRAWN_BAR));
  }
  const isPrompt = press.isHeld || performance.now() - latest.timeStamp < BAR_ANSWERS;
  return press.mayBeOnBar && isPrompt && !slides && isAlongEdge(down, element, axis);
}

function pressScrolls() {
  press.scrolls = true;
  scrollingUntil = performance.now() + FOLLOWS_INPUT;
  report("scrollbar");
}

// A drawn scrollbar lies within the box that it scrolls, or beside it.
function mayBeOnBar(event, target) {
  if (ancestorsOf(target).some((each) => own(each).matches(CONTROL))) return false;
  const beside = document.elementFromPoint(event.clientX - DRAWN_BAR, event.clientY);
  return [...ancestorsOf(target), ...ancestorsOf(beside)].some((element) =>
    [DOWN, ACROSS].some((axis) => overflows(element, axis) && isAlongEdge(event, element, axis)));
}

listen("pointerdown", (down) => {
  const target = down.composedPath()[0];
  press = { down, latest: down, target, inputAt, isHeld: true, scrolls: false, mayBeOnBar: false };
  if (down.pointerType === "touch" || down.button !== 0 || !(target instanceof Element)) return;
  if (isOnScrollbar(down, target)) pressScrolls();
  else press.mayBeOnBar = mayBeOnBar(down, target);
});
for (const type of ["pointermove", "pointerup", "pointercancel"]) {
  listen(type, (event) => {
    if (!press?.isHeld) return;
    [press.latest, press.isHeld] = [event, type === "pointermove" && event.buttons > 0];
    if (press.scrolls) scrollingUntil = performance.now() + FOLLOWS_INPUT;
  });
}

// Calls `then` unless the latest press scrolled, which may take a moment to show.
function unlessScrolling(then) {
  const asked = press;
  if (asked?.mayBeOnBar && !asked.scrolls) setTimeout(() => asked.scrolls || then(), BAR_ANSWERS);
  else if (!asked?.scrolls) then();
}
