from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "finalcard.accounts"

    def ready(self) -> None:
        for module in ("claims", "users"):  # for their receivers
            import_module(f"{self.name}.{module}")
