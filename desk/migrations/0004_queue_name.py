from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("desk", "0003_cases_and_acts")]
    operations = [
        migrations.AlterModelOptions(
            name="dispute",
            options={
                "default_permissions": (),
                "permissions": [("work_the_desk", "Can work the audit desk")],
                "verbose_name_plural": "disputes and reports",
            },
        )
    ]
