"""Gives apps a permission and a place in the log, and marks what the muted wrote in disputes."""

from django.db import migrations, models

# Release 1.1.0 kept these in Django's own log, which no page showed.
APP_ACTS = """
    INSERT INTO desk_act (kind, player_id, reason, staff_id, staff_name, created_at)
    SELECT 'app_changed', object_id::uuid, change_message, user_id, username, action_time
    FROM django_admin_log entry
    JOIN django_content_type type ON type.id = content_type_id
    JOIN auth_user staff ON staff.id = user_id
    WHERE (app_label, model) = ('players', 'app') ORDER BY entry.id
"""
BY_MUTED = """
    UPDATE desk_report report SET by_muted = true
    WHERE case_id IN (SELECT id FROM desk_case WHERE kind = 'dispute') AND (
        SELECT kind = 'muted' AND (until IS NULL OR until > report.created_at) FROM desk_act
        WHERE player_id = report.player_id AND kind IN ('muted', 'unmuted')
            AND created_at <= report.created_at
        ORDER BY id DESC LIMIT 1
    )
"""


class Migration(migrations.Migration):
    dependencies = [
        ("desk", "0008_complete_log"),
        ("admin", "0003_logentry_add_action_flag_choices"),
    ]
    operations = [
        migrations.AlterModelOptions(
            name="dispute",
            options={
                "default_permissions": (),
                "permissions": [
                    ("work_the_desk", "Can work the audit desk"),
                    ("manage_apps", "Can manage apps"),
                ],
            },
        ),
        migrations.AddField("report", "by_muted", models.BooleanField(default=False)),
        migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", APP_ACTS, BY_MUTED]),
    ]
