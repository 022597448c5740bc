// Signs that a page is confidential.
const PASSWORD = "input[type=password],input[autocomplete*=password i],input[autocomplete=one-time-code]";
const PAYMENT_NAMES = ["cardnum", "card_num", "card-num", "ccnum", "cc_num", "cc-num", "creditcard", "cvv", "cvc", "iban"];
const SECRET_FIELD = [
  PASSWORD,
  ":is(input,select)[autocomplete*=cc- i]",
  ...PAYMENT_NAMES.map((name) => `input:is([name*=${name} i],[id*=${name} i])`),
].join();
const SIGN_OUT_ADDRESS = /(log|sign)[-_]?(out|off)\b/i;
const SIGN_OUT_WORDS = /^((log|sign)[ -]?(out|off)|abmelden|se déconnecter|déconnexion|cerrar sesión|ログアウト|退出登录|выйти)$/i;

let hasSecretField = false;

function noteSecretField() {
  if (!hasSecretField) report("secret");
  hasSecretField = true;
}

function findSecretFields(root = document) {
  if (hasSecretField) return;
  if (root.querySelector(SECRET_FIELD)) return noteSecretField();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) if (walker.currentNode.shadowRoot) findSecretFields(walker.currentNode.shadowRoot);
}

// Passkeys and emailed links sign people in with no password, but such sites offer a way out.
// These are the hosts that it leads to, of which the browser knows whether they are this site's.
function signOutHosts() {
  const hosts = new Set();
  for (const element of document.querySelectorAll("a,button,form,[role=menuitem]")) {
    const address = element.getAttribute("href") ?? element.getAttribute("action") ?? "";
    if (SIGN_OUT_ADDRESS.test(address) && !/\w-(log|sign)|(out|off)-\w/i.test(address)) hosts.add(URL.parse(address, location.href)?.hostname);
    if (element.childElementCount < 4 && SIGN_OUT_WORDS.test(element.textContent.trim())) return [location.hostname];
  }
  return [...hosts].filter(Boolean).slice(0, 50);
}

listen("focusin", (event) => event.composedPath()[0].matches?.(SECRET_FIELD) && noteSecretField());

let typedPassword = false;
listen("input", (event) => {
  if (!typedPassword && event.composedPath()[0].matches?.(PASSWORD)) {
    typedPassword = true;
    report("password");
  }
});

// Payment forms mostly come in frames. The top document is searched each time that it is measured.
if (!isTop) {
  listen("DOMContentLoaded", () => {
    findSecretFields();
    const fields = document.getElementsByTagName("input");
    new MutationObserver((_, observer) => {
      if ([...fields].some((field) => field.matches(SECRET_FIELD))) noteSecretField();
      if (hasSecretField) observer.disconnect();
    }).observe(document, { childList: true, subtree: true });
  });
}
