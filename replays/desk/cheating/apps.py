from django.apps import AppConfig


class CheatingConfig(AppConfig):
    name = "replays.desk.cheating"
    verbose_name = "Evidence of cheating"
