"""Who is calling, and how often. No session opens the API, so there is no cookie for another site to ride on."""

from django.contrib.auth.models import User
from django.db.models import Case, F, Q, When
from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from gradebook.api.models import Token, digest_of


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.filter(digest=digest_of(key), teacher__is_active=True)
        if (token := tokens.select_related("teacher").first()) is None:
            raise AuthenticationFailed("This token is mistyped, or has been revoked.")
        return token.teacher, token


class EachMinute(SimpleRateThrottle):
    """Counts in the token's own row, in one statement, so any number of web processes share one exact limit."""

    scope = "token"
    num_requests: int

    def allow_request(self, request: Request, view: object) -> bool:
        if not isinstance(request.auth, Token):
            return True
        now = timezone.now()
        this_minute = Q(last_used__gte=now.replace(second=0, microsecond=0))
        with_room = Token.objects.filter(~this_minute | Q(requests__lt=self.num_requests), pk=request.auth.pk)
        count = Case(When(this_minute, then=F("requests") + 1), default=1)
        return bool(with_room.update(requests=count, last_used=now))

    def wait(self) -> int:
        return 60 - timezone.now().second
