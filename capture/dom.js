// A form's fields hide its properties and methods, in our world too: with <input name=parentNode>, form.parentNode
// is that field. So whatever may be a form is read through `own`: own(node).parentNode, own(node).matches("p").
// It gives a stand-in for a form, so compare the node itself, and hand that to the engine.
const IS_OWN = Symbol();
const FORM_ITSELF = {
  get(form, name) {
    if (name === IS_OWN) return true;
    const value = Reflect.get(HTMLFormElement.prototype, name, form);
    return typeof value === "function" ? value.bind(form) : value;
  },
};
const own = (node) => (node instanceof HTMLFormElement && !node[IS_OWN] ? new Proxy(node, FORM_ITSELF) : node);

// As the page is drawn: out of a shadow root to its host, and from a slotted node to its slot.
const parentOf = (node) => own(node).assignedSlot ?? own(node).parentElement ?? own(node).parentNode?.host ?? null;

// The element, and all that it is drawn within.
function ancestorsOf(element) {
  const found = [];
  for (; element; element = parentOf(element)) found.push(element);
  return found;
}
