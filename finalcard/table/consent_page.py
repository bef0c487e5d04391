"""OAuth's authorization endpoint: the table's page, which at this address asks for consent."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from finalcard.accounts import oauth
from finalcard.common.pages import strict_page
from finalcard.common.problems import Problem


@strict_page
@require_safe
def consent_page(request: HttpRequest) -> HttpResponse:
    try:
        oauth.read(request.META.get("QUERY_STRING", ""))
    except Problem as problem:
        [reason] = problem.extra["errors"]["query"]
        return render(request, "table/unsound_request.html", {"reason": reason}, status=400)
    return render(request, "table/index.html", {"idle_seconds": settings.IDLE_SECONDS})
