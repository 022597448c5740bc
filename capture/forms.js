// What the person enters. The browser holds it in memory, to keep it out of what is stored.
const MOST_ENTERED = 4000; // characters of one field
const CHOICE = "select,input:is([type=radio],[type=checkbox],[type=range],[type=color])";
const NO_ENTRY = "input:is([type=hidden],[type=submit],[type=button],[type=image],[type=reset])";
const SEARCH_WORDS = /search|such[e-]|recherch|busca|pesquis|ricerca|zoek|szukaj|поиск|検索|搜索|검색/i;
const PERSONAL_WORDS = /name|mail|phone|\btel|address|post.?code|postal|zip|birth|bday|card|account|message|comment/i;
const fieldIds = new WeakMap();
const edited = new Set();
const unseenText = new WeakMap(); // what went into a closed shadow root, by its host

const isField = (element) => own(element).matches("input,textarea,select") && !own(element).matches(NO_ENTRY);

function isMarkedSearch(field) {
  if (own(field).matches(SECRET_FIELD)) return false;
  return own(field).matches(`[type=search],[role=searchbox],[enterkeyhint=search],[inputmode=search],
    :is(search,[role=search]) :is(input,textarea,select)`);
}

// A search has one line of text and asks nothing about the person. Its form's choices belong to it.
function isSearch(field) {
  if (field instanceof HTMLFormElement) return false; // it can be editable
  if (isMarkedSearch(field)) return true;
  const all = field.form ? own(field.form).elements : field.getRootNode().querySelectorAll("input,textarea");
  const lines = [...all].filter((each) => isField(each) && !each.matches(CHOICE));
  const line = field.matches(CHOICE) && field.form ? lines[0] : field;
  if (!line || line.matches(SECRET_FIELD) || !(line.type === "text" || isMarkedSearch(line))) return false;
  const about = ["name", "id", "placeholder", "aria-label", "autocomplete"].map((name) => line.getAttribute(name)).join(" ");
  if (isMarkedSearch(line) || SEARCH_WORDS.test(about)) return true;
  if (lines.length !== 1 || PERSONAL_WORDS.test(about)) return false;
  return !line.form || own(line.form).method === "get" || SEARCH_WORDS.test(own(line.form).action);
}

function valuesOf(field) {
  if (own(field).matches("select")) return [...field.selectedOptions].flatMap((option) => [option.value, option.label]);
  if (own(field).matches("[type=radio],[type=checkbox]")) return field.checked ? [field.value, field.labels?.[0]?.textContent ?? ""] : [];
  if (isField(field)) return [field.type === "file" ? (field.files[0]?.name ?? "") : field.value];
  return [unseenText.get(field) ?? own(field).innerText ?? ""];
}

function entriesOf(field) {
  if (!fieldIds.has(field)) fieldIds.set(field, newId());
  const [choice, search] = [own(field).matches(CHOICE), isSearch(field)];
  const about = { name: own(field).getAttribute("name") ?? "", search, choice, local: choice || own(field).matches(PASSWORD) };
  // Of a long text, both ends: a site repeats the beginning, and the person writes at the end.
  const ends = (text) => (text.length > MOST_ENTERED ? [text.slice(0, MOST_ENTERED), text.slice(-MOST_ENTERED)] : [text]);
  return valuesOf(field).slice(0, 40).flatMap(ends)
    .map((text, index) => ({ field: `${fieldIds.get(field)}/${index}`, text: text.toWellFormed(), ...about }));
}

function noteEntry(event) {
  const field = event.composedPath()[0];
  if (!(field instanceof Element)) return;
  if (!isField(field) && !own(field).isContentEditable) {
    const before = unseenText.get(field) ?? "";
    const isDeletion = event.inputType?.startsWith("delete");
    unseenText.set(field, isDeletion ? before.slice(0, -1) : before + (event.data ?? ""));
  }
  edited.add(field);
  report("entered", { entries: entriesOf(field) });
}

// Unlike `submit`, this also comes when a script sends the form, and after the page's own handlers have changed it.
function noteSubmission({ target: form }) {
  const fields = navigator.userActivation.hasBeenActive ? [...own(form).elements].filter(isField) : [];
  const entries = fields.slice(0, 200).flatMap(entriesOf);
  report("submitted", { entries, action: own(form).action, posted: own(form).method === "post" });
}

// Editors that draw their own text cancel the input, and some pages take a paste with no field at all.
listen("paste", (event) => {
  const field = event.composedPath()[0];
  const text = event.clipboardData.getData("text/plain").slice(0, MOST_ENTERED).toWellFormed();
  const local = Boolean(own(field).matches?.(PASSWORD));
  const search = field instanceof Element && isSearch(field);
  report("entered", { entries: [{ field: newId(), text, name: "", search, choice: false, local }] });
});
listen("keyup", (event) => own(event.composedPath()[0]).isContentEditable && edited.has(event.composedPath()[0]) && noteEntry(event));
listen("beforeinput", (event) => own(event.composedPath()[0]).isContentEditable && edited.add(event.composedPath()[0]));
listen("input", noteEntry);
listen("formdata", noteSubmission);

// A form's events do not leave its shadow root.
const rootsWithForms = new WeakSet();
listen("focusin", (event) => {
  const root = own(event.composedPath()[0]).getRootNode?.();
  if (!(root instanceof ShadowRoot) || rootsWithForms.has(root)) return;
  rootsWithForms.add(root);
  root.addEventListener("formdata", (inner) => inner.isTrusted && noteSubmission(inner), true);
});

// The text that a picture of the window would show.
function textOnScreen(root, texts = []) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const element = own(walker.currentNode);
    const inner = element.shadowRoot ?? element.contentDocument;
    if (inner) textOnScreen(inner, texts);
    let text = isField(element) ? element.value : "";
    for (let node = element.firstChild; node; node = own(node).nextSibling) if (node instanceof Text) text += ` ${node.data}`;
    if (!/\S/.test(text)) continue;
    const box = element.getBoundingClientRect();
    if (box.height && box.bottom > 0 && box.top < innerHeight) texts.push(text);
  }
  return texts;
}

function filledFields() {
  return [...edited].filter((field) => own(field).isConnected && valuesOf(field).some((text) => text.trim()));
}
