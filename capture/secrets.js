// Signs that a page is confidential.
const PASSWORD = "input[type=password],input[autocomplete*=password i],input[autocomplete=one-time-code]";
const PAYMENT_NAMES = ["cardnum", "card_num", "card-num", "ccnum", "cc_num", "cc-num", "creditcard", "cvv", "cvc", "iban"];
const SECRET_FIELD = [
  PASSWORD,
  ":is(input,select)[autocomplete*=cc- i]",
  ...PAYMENT_NAMES.map((name) => `input:is([name*=${name} i],[id*=${name} i])`),
].join();
const SIGN_OUT_ADDRESS = /(?<![a-z]-)(log|sign)[-_]?(out|off)\b(?!-\w|\.(html?|md)\b)/i;
const SIGN_OUT_WORDS = /^((log|sign)[ -]?(out|off)|abmelden|ausloggen|se déconnecter|déconnexion|cerrar sesión|terminar sessão|uitloggen|wyloguj( się)?|ログアウト|退出登录|로그아웃|выйти)$/i;
const SIGN_IN_ADDRESS = /(?<![a-z]-|b|de)(log|sign)[-_]?(in|on)(\.\w+)?\/?($|[?&])/i;
const SIGN_IN_WORDS = /(^|[/|] ?| or )((log|sign)[ -]?(in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesi[oó]n|entrar|accedi|inloggen|zaloguj( się)?|ログイン|登录|로그인|войти)($| ?[/|,&]| or | and )/i;

let hasSecretField = false;

function noteSecretField() {
  if (!hasSecretField) report("secret");
  hasSecretField = true;
}

function* findSecretFields(root = document) {
  if (hasSecretField) return;
  if (root.querySelector(SECRET_FIELD)) return noteSecretField();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let steps = 1; walker.nextNode(); steps++) {
    if (steps % 2000 === 0) yield;
    const { shadowRoot } = own(walker.currentNode);
    if (shadowRoot) yield* findSecretFields(shadowRoot);
  }
}

function isInSight(element) {
  const box = own(element).getBoundingClientRect();
  return box.width > 1 && box.height > 1 && own(element).checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

// Emailed links sign people in with no password, but such sites then offer a way out, and no way in.
// The ways out are given by the hosts that they lead to, of which the browser knows whether they are this site's.
function* reportAccount() {
  const [shownOut, hiddenOut] = [new Set(), new Set()];
  let [hasIn, showsIn, steps] = [false, false, 0];
  for (const node of document.querySelectorAll("a,button,form,input[type=submit],[role=menuitem],[role=button]")) {
    if (++steps % 500 === 0) yield;
    const element = own(node);
    const [address, fragment = ""] = (element.getAttribute("href") ?? element.getAttribute("action") ?? "").split("#");
    const target = isRoute(`#${fragment}`) ? fragment.split("?")[0] : address;
    const label = node instanceof HTMLInputElement ? node.value : element.childElementCount < 4 ? element.textContent.trim() : "";
    const words = label.length < 200 ? label.replace(/\s+/g, " ") : label;
    if (words.length > 40 && element.localName !== "form") continue;
    const saysOut = SIGN_OUT_WORDS.test(words);
    const isOut = saysOut || SIGN_OUT_ADDRESS.test(target);
    if (!isOut && !SIGN_IN_WORDS.test(words) && !SIGN_IN_ADDRESS.test(target)) continue;
    // A manual writes about signing out, and links to its section on that.
    const isSection = fragment && !isRoute(`#${fragment}`) && (address ? !SIGN_OUT_ADDRESS.test(address) : document.getElementById(fragment));
    if (isOut && (isSection || element.closest("code,pre") || element.querySelector("code"))) continue;
    if (isOut) (isInSight(node) ? shownOut : hiddenOut).add(saysOut ? location.hostname : URL.parse(address, location.href)?.hostname);
    else [hasIn, showsIn] = [true, showsIn || isInSight(node)];
  }
  const listed = (hosts) => [...hosts].filter(Boolean).slice(0, 50);
  const isShared = Boolean(document.querySelector("meta[property^='og:'],meta[name^='twitter:']")); // made to be posted elsewhere
  report("account", { frameHost: isTop ? "" : location.hostname,
    shownOut: listed(shownOut), hiddenOut: listed(hiddenOut), hasIn, showsIn, isShared });
}

listen("focusin", (event) => own(event.composedPath()[0]).matches?.(SECRET_FIELD) && noteSecretField());

let typedPassword = false;
listen("input", (event) => {
  if (!typedPassword && own(event.composedPath()[0]).matches?.(PASSWORD)) {
    typedPassword = true;
    report("password");
  }
});

// Payment forms mostly come in frames. The top document is searched each time that it is measured.
if (!isTop) {
  listen("DOMContentLoaded", () => {
    finish(findSecretFields());
    const fields = document.getElementsByTagName("input");
    new MutationObserver((_, observer) => {
      if ([...fields].some((field) => field.matches(SECRET_FIELD))) noteSecretField();
      if (hasSecretField) observer.disconnect();
    }).observe(document, { childList: true, subtree: true });
  });
}
