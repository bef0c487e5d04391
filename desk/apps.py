"""The desk as a Django app, with groups that are ready to put staff in."""

from importlib import import_module
from typing import Any

from django.apps import AppConfig, apps
from django.contrib.auth.management import create_permissions
from django.db.models.signals import post_migrate

GROUP, CODENAME = "Audit desk", "work_the_desk"
# Apart from the desk's, since whoever makes an app's key can see its players' hands.
APPS_GROUP, APPS_CODENAME = "App managers", "manage_apps"
PERMISSION, APPS_PERMISSION = f"desk.{CODENAME}", f"desk.{APPS_CODENAME}"


class DeskConfig(AppConfig):
    name = "desk"
    verbose_name = "Audit desk"

    def ready(self) -> None:
        import_module(f"{self.name}.cases.transcripts")  # for its receiver
        post_migrate.connect(_create_groups, sender=self)


def _create_groups(app_config: AppConfig, using: str, **_signal: Any) -> None:
    create_permissions(app_config, verbosity=0, using=using)  # Django's own call comes after ours
    groups, permissions = (
        apps.get_model("auth", name).objects.using(using) for name in ("Group", "Permission")
    )
    ours = permissions.filter(content_type__app_label="desk")
    for name, codename in ((GROUP, CODENAME), (APPS_GROUP, APPS_CODENAME)):
        group, created = groups.get_or_create(name=name)
        if created:
            group.permissions.add(ours.get(codename=codename))
