"""The desk as a Django app, with a group that is ready to put staff in."""

from importlib import import_module
from typing import Any

from django.apps import AppConfig, apps
from django.contrib.auth.management import create_permissions
from django.db.models.signals import post_migrate

GROUP, CODENAME = "Audit desk", "work_the_desk"
PERMISSION = f"desk.{CODENAME}"


class DeskConfig(AppConfig):
    name = "desk"
    verbose_name = "Audit desk"

    def ready(self) -> None:
        import_module(f"{self.name}.cases.transcripts")  # for its receiver
        post_migrate.connect(_create_group, sender=self)


def _create_group(app_config: AppConfig, using: str, **_signal: Any) -> None:
    create_permissions(app_config, verbosity=0, using=using)  # Django's own call comes after ours
    groups, permissions = (
        apps.get_model("auth", name).objects.using(using) for name in ("Group", "Permission")
    )
    group, created = groups.get_or_create(name=GROUP)
    if created:
        group.permissions.add(permissions.get(content_type__app_label="desk", codename=CODENAME))
