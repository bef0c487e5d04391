"""Accounts: signing up and in, changing the password, and the tokens that a player holds."""

from collections.abc import Iterable
from uuid import UUID

from django.contrib.auth import password_validation
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from finalcard.common import limits, names, problems
from finalcard.players import lockouts, passwords, profiles, rights, sanctions, tokens, usernames
from finalcard.players.models import Answer, Player, RecoveryCode, Token
from finalcard.players.tokens import Caller

MAX_PASSWORD_LENGTH = 1000
MAX_TOKENS = 100  # of each kind: the newest, those in lasting use, and the scoped


def new_user(username: str, password: str, reserved: Iterable[str]) -> User:
    """A checked user, not yet saved: hashing is slow, so it is done before anything is locked."""
    user = User(username=User.normalize_username(username))
    password = passwords.prepared(password)
    errors = {
        "username": _username_errors(user.username, reserved),
        "password": _password_errors(password, user),
    }
    if any(errors.values()):
        raise problems.invalid_fields({field: why for field, why in errors.items() if why})
    user.set_password(password)
    return user


@transaction.atomic
def sign_up(user: User, guest_id: UUID | None) -> tuple[Player, str]:
    """The guest, or else a new player, becomes `user`'s account and takes its name."""
    player = profiles.lock(guest_id) if guest_id else Player()
    if player.is_account:
        raise problems.conflict("already_signed_up", "This token already belongs to an account.")
    sanctions.require_may_be_called(player.id, user.username, "username")  # it becomes their name
    if not usernames.claim(user.username):  # it was taken while the password was being hashed
        raise problems.invalid("username", usernames.TAKEN)
    try:
        user.save()
    except IntegrityError:  # by `createsuperuser` or the admin, which make no claim
        raise problems.invalid("username", usernames.TAKEN) from None
    player.user, player.name = user, user.username
    player.save()
    return player, tokens.issue_token(player)


def authenticate(username: str, password: str, mark: str = "") -> User | None:
    """Raises 429 once this username, however it is typed, has had too many wrong passwords.

    Browsers with the user's `mark` are counted apart, so that no stranger can keep them out.
    """
    user = usernames.find(username)
    is_known = user and constant_time_compare(mark, browser_mark(user))
    return user if _password_fits(mark if is_known else username, user, password) else None


def browser_mark(user: User) -> str:
    """For a browser that has signed in with the password. It lapses when that changes."""
    return salted_hmac("known browser", user.password, algorithm="sha256").hexdigest()


def sign_in(username: str, password: str) -> tuple[Player, str]:
    user = authenticate(username, password)
    if user is None:
        raise _wrong_sign_in()
    with transaction.atomic():
        # Staff are made without a player. Linking one tells the desk which matches they play in.
        player, _created = Player.objects.get_or_create(user=user, defaults={"name": user.username})
        profiles.lock(player.id)
        if not User.objects.filter(id=user.id, password=user.password).exists():
            raise _wrong_sign_in()  # it was changed while it was being checked
        return player, add_device(player)


def add_device(player: Player) -> str:
    """A new token with every right. Call it with the player locked."""
    held = player.tokens.filter(scope=rights.FULL)
    newest = held.order_by("-id").values("id")[: MAX_TOKENS - 1]
    # So that a program which signs in for each run does not sign its owner's phone out.
    in_use = held.exclude(used_at=None).order_by("-used_at").values("id")[:MAX_TOKENS]
    held.exclude(id__in=newest).exclude(id__in=in_use).delete()
    return tokens.issue_token(player)


def change_password(caller: Caller, current: str, new: str) -> None:
    """Also revokes every token but the caller's."""
    user = profiles.load(caller.id).user
    if user is None:
        raise problems.forbidden("A guest has no password. `POST /api/v1/accounts` signs you up.")
    if user.is_staff or user.is_superuser:
        raise problems.forbidden("Staff change their password in the admin.")
    if not _password_fits(user.username, user, current):
        raise problems.invalid("current_password", "It is not your password.")
    hashed = hash_new_password(user, new)
    with transaction.atomic():
        profiles.lock(caller.id)
        if not User.objects.filter(id=user.id, password=user.password).update(password=hashed):
            raise problems.invalid("current_password", "It has just been changed.")
        revoke_others(caller)


def hash_new_password(user: User, new: str) -> str:
    new = passwords.prepared(new)
    if errors := _password_errors(new, user):
        raise problems.invalid_fields({"new_password": errors})
    return make_password(new)


@transaction.atomic
def make_token(caller: Caller, name: str, scope: str) -> tuple[str, Token]:
    token = tokens.issue_token(lock_for_new_token(caller), scope, name)
    return token, tokens.stored(token)


def lock_for_new_token(caller: Caller) -> Player:
    """Raises unless they may have one more scoped token."""
    player = profiles.lock(caller.id)
    if not tokens.caller_of(caller.token_id):  # a change of password has overtaken this
        raise tokens.unknown()
    if player.tokens.filter(scope__in=rights.CHOSEN_SCOPES, key=None).count() >= MAX_TOKENS:
        detail = f"You may have {MAX_TOKENS} scoped tokens. Revoke one first."
        raise problems.conflict("too_many_tokens", detail)
    return player


@transaction.atomic
def revoke_tokens(token_ids: Iterable[int]) -> None:
    # Locked first, so that an app's key gets no new token for a player meanwhile.
    locked = list(Token.objects.filter(id__in=token_ids).select_for_update())
    Token.objects.filter(id__in=[token.id for token in locked]).delete()


def revoke_current(caller: Caller) -> None:
    revoke_tokens([caller.token_id])


@transaction.atomic
def revoke_others(caller: Caller) -> None:
    """Also a recovery code that another token made, or whoever held it could come back."""
    profiles.lock(caller.id)
    made = RecoveryCode.objects.filter(player_id=caller.id, made_by__isnull=False)
    made.exclude(made_by=caller.token_id).delete()
    Token.objects.filter(player_id=caller.id).exclude(id=caller.token_id).delete()


@transaction.atomic
def revoke(caller: Caller, handle: UUID) -> None:
    held = Token.objects.filter(player_id=caller.id)
    named = [token.id for token in held if token.handle == handle]
    if named != [caller.token_id]:
        rights.require(caller.scope, rights.Right.ACCOUNT)
        profiles.lock(caller.id)
        RecoveryCode.objects.filter(player_id=caller.id, made_by__in=named).delete()
    if not named:
        raise problems.not_found("token of yours")
    revoke_tokens(named)


def require_erasable(player: Player) -> None:
    """Deleting a user deletes or orphans what they did as staff, even if they are so no longer."""
    user = player.user
    if user and (user.is_staff or user.is_superuser or _has_audit_trail(user)):
        raise problems.forbidden("The audit trail names staff, so they cannot erase themselves.")


def delete(player: Player) -> None:
    """Removes the player, their user and tokens, and every row that cannot be without them."""
    user = player.user
    Answer.objects.filter(player=player).delete()
    player.delete()
    if user:
        user.delete()


def _username_errors(username: str, reserved: Iterable[str]) -> list[str]:
    if len(username) > names.MAX_NAME_LENGTH:
        return [f"A username has {names.MAX_NAME_LENGTH} characters at most."]
    try:
        usernames.validate(username, reserved)
    except ValidationError as error:
        return error.messages
    return []


def _password_errors(password: str, user: User) -> list[str]:
    try:
        password_validation.validate_password(password, user)
    except ValidationError as error:
        return error.messages
    return []


def _password_fits(username: str, user: User | None, password: str) -> bool:
    """An unknown username costs the same hash, and is throttled alike, so neither gives it away."""
    who = names.shapes(username).caseless
    lockouts.require_open(limits.WRONG_PASSWORDS, who)
    if passwords.fits(user, password) and user and user.is_active:
        return True
    lockouts.count_failure(limits.WRONG_PASSWORDS, who)
    return False


def _wrong_sign_in() -> problems.Problem:
    return problems.unauthenticated("The username or the password is wrong.")


def _has_audit_trail(user: User) -> bool:
    relations = (f for f in User._meta.get_fields(include_hidden=True) if f.one_to_many)
    return any(
        relation.related_model._base_manager.filter(**{relation.field.name: user}).exists()  # type: ignore[union-attr]
        for relation in relations
    )
