import io

from django.http import FileResponse


def pdf(data: bytes, title: str) -> FileResponse:
    return FileResponse(io.BytesIO(data), filename=f"{title.replace('/', '-')}.pdf", content_type="application/pdf")
