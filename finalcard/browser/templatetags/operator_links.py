"""`{% operator_links %}`: the operator's contact, privacy notice and terms, for every page."""

import re

from django import template
from django.conf import settings

register = template.Library()


@register.inclusion_tag("shared/operator_links.html")
def operator_links() -> dict[str, object]:
    contact = settings.CONTACT
    href = f"mailto:{contact}" if re.fullmatch(r"[^\s@:]+@[^\s@]+", contact) else contact
    is_link = re.fullmatch(r"(https?://|mailto:|tel:)\S+", href, re.IGNORECASE)
    links = {
        "Contact": is_link and href,
        "Privacy": settings.PRIVACY_URL,
        "Terms": settings.TERMS_URL,
    }
    return {
        "words": "" if is_link else contact,
        "links": [(label, url) for label, url in links.items() if url],
    }
