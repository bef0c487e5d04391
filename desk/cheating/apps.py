from django.apps import AppConfig


class CheatingConfig(AppConfig):
    name = "desk.cheating"
    verbose_name = "Evidence of cheating"
