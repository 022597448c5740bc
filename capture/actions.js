// Clicks, selections, copies and typing: that they happened, never what was in them.
let lastClick = -1;
listen("click", (event) => {
  // A label hands its click on to its field, with the same time; and a key's click has no count.
  if (event.detail > 0 && event.timeStamp !== lastClick) unlessScrolling(() => report("click"));
  lastClick = event.timeStamp;
});

function selectionEnds() {
  const selection = getSelection();
  if (selection?.type !== "Range" || isEditable(aimedAt[0] ?? document)) return null;
  return [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
}

let selectedBefore = null;
function noteSelection(mayExtend) {
  const [before, now] = [selectedBefore, selectionEnds()];
  selectedBefore = now;
  if (now && (!before || (!mayExtend && now.some((end, index) => end !== before[index])))) report("select");
}

listen("mousedown", () => (selectedBefore = selectionEnds()));
listen("mouseup", (event) => press?.scrolls || noteSelection(event.shiftKey || event.detail > 2));
const selects = (event) => event.shiftKey || event.ctrlKey || event.metaKey;
let selectingByKey = false;
listen("keydown", (event) => {
  if (selects(event) && !selectingByKey) [selectingByKey, selectedBefore] = [true, selectionEnds()];
});
listen("keyup", (event) => {
  if (selectingByKey) noteSelection(true);
  selectingByKey &&= selects(event);
});

// A page can raise a genuine copy event from a script, so the command that a person gives is looked for.
let copyAllowed = false;
listen("keydown", (event) => (copyAllowed = event.ctrlKey || event.metaKey));
listen("contextmenu", () => (copyAllowed = true));
listen("copy", (event) => {
  if (copyAllowed && (String(getSelection()) || isEditable(event.composedPath()[0]))) report("copy");
  copyAllowed = false;
});

// An input method takes the keys before the browser sees them.
let composedAt = -Infinity;
listen("beforeinput", () => {
  typedAt = performance.now();
  if (typedAt - composedAt < 500) return;
  composedAt = typedAt;
  report("typing");
});
