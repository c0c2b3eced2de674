from django.apps import AppConfig
from django.db.models.signals import post_delete


class GradebookConfig(AppConfig):
    name = "gradebook"

    def ready(self) -> None:
        from gradebook.privacy import files

        for model in filter(files.file_fields, self.get_models()):
            post_delete.connect(files.discard_files_of, model)
