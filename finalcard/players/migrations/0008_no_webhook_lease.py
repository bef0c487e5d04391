from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("players", "0007_one_release_at_a_time")]
    operations = [migrations.RemoveField(model_name="app", name="leased_until")]
