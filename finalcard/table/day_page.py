"""A day's own address, which a chat app can preview. It reads no match, so it can spoil none."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from finalcard.common.pages import strict_page
from finalcard.daily import days
from replays.previews import Preview

_INVITATION = "Everyone gets the same cards. How well can you play them? No sign-up is needed."


@strict_page
@require_safe
def day_page(request: HttpRequest, date: str = "today") -> HttpResponse:
    day = days.named(date)
    if day is None or day > days.today():
        raise Http404
    title = f"The Daily Match of {day.day} {day:%B %Y}"
    preview = Preview(title, _INVITATION, request.build_absolute_uri(f"/daily/{day}"))
    context = {"preview": preview, "idle_seconds": settings.IDLE_SECONDS}
    return render(request, "table/index.html", context)
