from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0009_seat_ended_at")]
    operations = [migrations.AlterField("match", "metadata", models.TextField(null=True))]
