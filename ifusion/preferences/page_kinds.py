"""Pages that say nothing of what a person likes. The patterns are ones that Python and Arrow read alike."""

_BEGINS, _ENDS = r"(?i)(?:^|[|·–—-] )", r"[.!…]*(?:$| [|·–—-]|:)"
_FAULTS = (
    "(?:page |file )?not found|access denied|bad (?:request|gateway)|gateway time-?out|"
    "(?:internal )?server error|service (?:temporarily )?unavailable|too many requests|just a moment|"
    "attention required|(?:seite )?nicht gefunden|zugriff verweigert|page (?:introuvable|non trouvée)|"
    "página no encontrada"
)
_STATUS = (
    rf"(?:error |fehler )?[45]\d\d[ :–-]*(?:{_FAULTS}|error|forbidden|unauthorized)|(?:error|fehler) [45]\d\d|40[134]"
)
_SIGNING_IN = (
    "(?:sign|log)[ -]?(?:in|on|up)(?: to [^|]{1,30}| or sign up)?|anmelden|anmeldung|einloggen|se connecter|connexion|"
    "iniciar sesión|accedi|войти|вход|登录|ログイン|로그인"
)

# For views with no ErrorPage: older and imported ones, and routes within a page.
ERROR_TITLE = f"{_BEGINS}(?:{_STATUS}|{_FAULTS}){_ENDS}"
SIGN_IN_TITLE = f"{_BEGINS}(?:{_SIGNING_IN}){_ENDS}"
SIGN_IN_ADDRESS = (
    r"(?i)://(?:accounts|auth|login|signin|sso)\.[^/.]+\.|"
    r"/(?:(?:wp-)?log[-_]?in|sign[-_]?(?:in|up)|oauth2?/authorize)(?:\.(?:php|aspx?|jsp))?/?(?:\?|$)"
)
# A list of results is only the way to a page, yet people come back to it often and stay long.
SEARCH_ADDRESS = (
    r"(?i)(?:/(?:search|suche|results|scholar|s)(?:\.(?:php|aspx?|html))?|[/.](?:duckduckgo|qwant)\.com(?:/html)?)/?"
    r"\?(?:[^#]*&)?(?:[qkp]|query|search_query|text|wd)=[^&]"
)

# With no scroll, click or pointer for this long, a tab was left open. A shorter view may just be of a short page.
UNTOUCHED_SECONDS = 20
TOUCHES = ("SC", "Clicks", "MouseTime", "Selections", "Copies", "Finds", "MediaTime", "Printed", "Saved", "Bookmarked")
