"""Uploads, their progress, and the pages that come of them."""

from uuid import UUID, uuid4

from django.db.models import Count, QuerySet
from django.http import FileResponse, Http404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from gradebook.access import teacher_of, visible
from gradebook.api.assignments import WorkSerializer
from gradebook.api.bodies import Id, own, read
from gradebook.api.errors import Conflict
from gradebook.api.lists import Flag, IdFilter
from gradebook.api.views import JPEG, Records
from gradebook.intake import owners, tray
from gradebook.intake.receiving import receive
from gradebook.models import Page, Work


class NewUploadSerializer(serializers.Serializer):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), min_length=1, help_text="Photos, PDFs or ZIPs of them."
    )
    batch = serializers.UUIDField(required=False, help_text="An earlier upload's, to add to it.")


class ProgressSerializer(serializers.Serializer):
    batch = serializers.UUIDField()
    finished = serializers.BooleanField(help_text="No page is waiting.")
    pages = serializers.IntegerField(help_text="This grows as PDFs and ZIPs are opened.")
    waiting = serializers.IntegerField()
    marked = serializers.IntegerField()
    in_tray = serializers.IntegerField(help_text="Pages that need a teacher.")
    assignments = serializers.ListField(child=serializers.IntegerField(), help_text="Those that its pages are for.")


class Uploads(ViewSet):
    lookup_field, lookup_value_converter = "batch", "uuid"
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewUploadSerializer, responses={202: ProgressSerializer})
    def create(self, request: Request) -> Response:
        """Upload homework to be marked.

        Penmark finds whose each page is. A file that is sent twice is marked once, so it is safe to retry.
        """
        sent = read(NewUploadSerializer, request.data)
        batch = sent.get("batch") or uuid4()
        for file in sent["files"]:
            receive(teacher_of(request), batch, file.name, file)
        return Response(_progress(request, batch), 202)

    @extend_schema(summary="See how far marking has got", responses=ProgressSerializer)
    def retrieve(self, request: Request, batch: UUID) -> Response:
        if not teacher_of(request).uploads.filter(batch=batch).exists():
            raise Http404
        return Response(_progress(request, batch))


def _progress(request: Request, batch: UUID) -> object:
    teacher = teacher_of(request)
    pages = visible(Page, teacher).filter(upload__batch=batch, upload__teacher=teacher).order_by()
    states = dict(pages.values_list("state").annotate(Count("pk")))
    progress = {
        "batch": batch,
        "finished": Page.State.WAITING not in states,
        "pages": sum(states.values()),
        "waiting": states.get(Page.State.WAITING, 0),
        "marked": states.get(Page.State.MARKED, 0),
        "in_tray": sum(states.get(state, 0) for state in Page.IN_TRAY),
        "assignments": sorted(pages.exclude(work=None).values_list("work__assignment", flat=True).distinct()),
    }
    return ProgressSerializer(progress).data


class PageSerializer(serializers.ModelSerializer):
    batch = serializers.UUIDField(source="upload.batch")
    file_name = serializers.CharField(source="upload.name")
    received = serializers.DateTimeField(source="upload.received")
    has_picture = serializers.SerializerMethodField()

    class Meta:
        model = Page
        fields = ["id", "batch", "file_name", "index", "received", "state", "problem", "work", "has_picture"]

    def get_has_picture(self, page: Page) -> bool:
        return bool(page.picture)


class OwnerSerializer(serializers.Serializer):
    work = Id(required=False)
    code = serializers.CharField(required=False, max_length=20, help_text="In place of `work`: the sheet's own code.")


class ChoiceSerializer(serializers.Serializer):
    choice = serializers.ChoiceField(list(tray.CHOICES))


class PageFilter(filters.FilterSet):
    batch = filters.UUIDFilter("upload__batch")
    work = IdFilter()
    in_tray = Flag(method="by_tray")

    class Meta:
        model = Page
        fields = ["state"]

    def by_tray(self, pages: QuerySet[Page], name: str, wanted: bool) -> QuerySet[Page]:
        return pages.filter(state__in=Page.IN_TRAY) if wanted else pages.exclude(state__in=Page.IN_TRAY)


class Pages(Records[Page]):
    """A page is one photo, or one side of a PDF. Those that need a teacher are in the tray."""

    model = Page
    serializer_class = PageSerializer
    filterset_class = PageFilter

    def with_details(self, records: QuerySet[Page]) -> QuerySet[Page]:
        return records.select_related("upload").defer("scan", "odds", "question_ids")

    @extend_schema(responses=JPEG)
    @action(detail=True, url_path="picture.jpg")
    def picture(self, request: Request, pk: int) -> FileResponse:
        """Get the page's picture."""
        if not (picture := self.get_object().picture):
            raise NotFound("This page has no picture.")
        return FileResponse(picture.open("rb"), content_type="image/jpeg", filename=f"page-{pk}.jpg")

    @extend_schema(responses=WorkSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def suggestions(self, request: Request, pk: int) -> Response:
        """List whose the page may be, the likeliest first."""
        page, works = self.get_object(), {work.pk: work for work in owners.open_works(teacher_of(request))}
        return Response(WorkSerializer(owners.suggestions(page, works), many=True).data)

    @extend_schema(request=OwnerSerializer)
    @action(["POST"], detail=True)
    def assign(self, request: Request, pk: int) -> Response:
        """Say whose a page in the tray is, so that it is marked for them."""
        page, sent = self.get_object(), read(OwnerSerializer, request.data)
        if len(sent) != 1:
            raise ValidationError("Give either work or code.")
        if "work" in sent:
            [work] = own(request, Work, "work", [sent["work"]])
        elif coded := tray.work_with_code(teacher_of(request), sent["code"]):
            work = coded
        else:
            raise ValidationError({"code": "None of your sheets has this code."})
        _expect(page, Page.IN_TRAY)
        tray.assign(page, work)
        return self.show(page)

    @extend_schema(request=ChoiceSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def settle(self, request: Request, pk: int) -> Response:
        """Deal with a page in the tray, or send a marked one there.

        `use` takes a second photo in place of the first, `retry` reads the page again, and `set-aside` drops it.
        `disown` says that a marked page or a second photo is another child's, and takes its marks away.
        """
        page, choice = self.get_object(), read(ChoiceSerializer, request.data)["choice"]
        _expect(page, tray.CHOICES[choice])
        tray.settle(teacher_of(request), page, choice)
        return Response(status=204)


def _expect(page: Page, states: tuple[Page.State, ...]) -> None:
    """The tray's functions would do nothing, and a program has no page on which to notice that."""
    if page.state not in states:
        raise Conflict(f"This page's state is {page.state}, and must be {' or '.join(states)}.")
