"""The one page of the admin that a password alone opens."""

from django.contrib import admin
from django.urls import path

from desk.second_factor import views as second_factor_views
from finalcard.common.pages import strict_page

urlpatterns = [
    path("", admin.site.admin_view(strict_page(second_factor_views.show)), name="second_factor")
]
