"""JWTs from the operator's identity providers."""

import time
from datetime import UTC, datetime
from hashlib import sha256

import jwt
from msgspec import Struct

from service.players.provider_keys import ProviderKeys
from service.problems import Problem
from service.settings import GOOGLE, Settings, listed

SECRET_ALGORITHMS = ("HS256", "HS384", "HS512")
KEY_ALGORITHMS = (
    *("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    *("ES256", "ES384", "ES512", "EdDSA"),
)
# A provider's clock may be ahead of ours. PyJWT's own leeway would stretch the expiry too.
CLOCK_AHEAD_SECONDS = 30


class Subject(Struct, frozen=True):
    # One for each spelling of the issuer. A new player is stored under the first.
    hashes: list[bytes]
    # The epoch when the JWT does not say, so that it counts as older than any deletion.
    issued_at: datetime


class Issuer:
    def __init__(self, name: str, secret: str | None = None, keys_url: str | None = None) -> None:
        self.spellings = [*dict.fromkeys([name, *GOOGLE])] if name in GOOGLE else [name]
        self._secret = secret
        address = GOOGLE[0] if name in GOOGLE else name
        self._keys = ProviderKeys(address, keys_url) if keys_url or not secret else None

    def hashes_of(self, subject: str) -> list[bytes]:
        return [sha256(f"{name}\0{subject}".encode()).digest() for name in self.spellings]

    async def key(self, algorithm: object, key_id: str | None) -> str | jwt.PyJWK:
        # Each source has its own algorithms, so a public key can never be taken for a secret.
        if algorithm in SECRET_ALGORITHMS and self._secret:
            return self._secret
        if algorithm in KEY_ALGORITHMS and self._keys:
            return await self._keys.named(key_id)
        raise jwt.InvalidAlgorithmError("This server has no key for its algorithm")


def issuers_of(settings: Settings) -> dict[str, Issuer]:
    """By each spelling, the first issuer first. The secret and the keys' URL are its alone."""
    issuers: dict[str, Issuer] = {}
    for name in listed(settings.jwt_issuer):
        issuer = (
            Issuer(name) if issuers else Issuer(name, settings.jwt_secret, settings.jwt_jwks_url)
        )
        for spelling in issuer.spellings:
            issuers.setdefault(spelling, issuer)
    return issuers


class SignIn:
    def __init__(self, settings: Settings) -> None:
        self._issuers = issuers_of(settings)
        self._audiences = listed(settings.jwt_audience)

    async def subject_of(self, token: str) -> Subject:
        try:
            return await self._verify(token)
        except jwt.PyJWTError as error:
            raise Problem("unauthorized", f"The JWT is refused: {str(error)[:200]}.") from None
        except (TypeError, ValueError, OverflowError, OSError, RecursionError):
            raise Problem("unauthorized", "The JWT is refused: it is malformed.") from None

    async def _verify(self, token: str) -> Subject:
        # Read only to choose the keys. No issuer's keys vouch for another's tokens.
        unverified = jwt.decode_complete(token, options={"verify_signature": False})
        header, claimed = unverified["header"], unverified["payload"]
        if (issuer := self._issuers.get(claimed.get("iss"))) is None:
            raise jwt.InvalidIssuerError(f"Its issuer, {claimed.get('iss')!r:.100}, is not ours")
        algorithm = header.get("alg")
        try:
            claims = jwt.decode(
                token,
                await issuer.key(algorithm, header.get("kid")),
                algorithms=[str(algorithm)],
                audience=self._audiences,
                options={
                    "require": ["exp", "aud", "sub"],
                    "verify_iat": False,
                    "verify_nbf": False,
                },
            )
        except jwt.InvalidAudienceError:
            raise jwt.InvalidAudienceError(
                f"Its audience, {claimed.get('aud')!r:.100}, is not ours"
            ) from None
        if not claims.get("nbf", 0) <= time.time() + CLOCK_AHEAD_SECONDS:
            raise jwt.ImmatureSignatureError("It is not valid yet")
        if not claims["sub"]:
            raise jwt.InvalidTokenError("Subject is empty")
        issued_at = datetime.fromtimestamp(claims.get("iat", 0), UTC)
        return Subject(hashes=issuer.hashes_of(claims["sub"]), issued_at=issued_at)
